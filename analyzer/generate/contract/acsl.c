#include "generate/contract/acsl.h"

#include <string.h>

enum { DEEPEST = 200 };

typedef struct {
    const char *text;
    gsize length;
    bool is_spaced;
} Word;

typedef struct Binder {
    const struct Binder *outer;
    const char *name;
    const char *from;
    const char *below;
} Binder;

typedef struct {
    Acsl *acsl;
    const Words *words;
    const Binder *binder;
    /* Holds the pieces of code. */
    GPtrArray *pieces;
    unsigned depth;
    bool in_old;
    char *why;
} Translation;

Words *acsl_split(const char *text)
{
    g_autoptr(GRegex) pattern = g_regex_new(
        "//.*|\"(\\\\.|[^\"\\\\])*\"|'(\\\\.|[^'\\\\])*'|\\.?\\d(\\w|\\.(?!\\.)|(?<=[eEpP])[-+])*|"
        "\\\\?\\w+|<==>|==>|<-->|-->|<<=|>>=|[-+*/%&|^=!<>]=|&&|\\|\\||\\^\\^|<<|>>|->|\\+\\+|--|"
        "\\.\\.|[^\\s@]",
        0, 0, NULL);
    Words *words = g_array_new(FALSE, FALSE, sizeof(Word));
    g_autoptr(GMatchInfo) match = NULL;
    int previous = 0;
    for (g_regex_match(pattern, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int start;
        int end;
        g_match_info_fetch_pos(match, 0, &start, &end);
        Word word = {text + start, (gsize)(end - start), start > previous};
        if (!g_str_has_prefix(word.text, "//"))
            g_array_append_val(words, word);
        previous = end;
    }
    return words;
}

static const Word *word_at(const Words *words, guint index)
{
    return &g_array_index(words, Word, index);
}

bool acsl_is(const Words *words, guint index, const char *text)
{
    return index < words->len && word_at(words, index)->length == strlen(text) &&
           g_str_has_prefix(word_at(words, index)->text, text);
}

char *acsl_text(const Words *words, Stretch stretch)
{
    GString *text = g_string_new(NULL);
    for (guint i = stretch.first; i < stretch.end; i++) {
        if (i > stretch.first && word_at(words, i)->is_spaced)
            g_string_append_c(text, ' ');
        g_string_append_len(text, word_at(words, i)->text, (gssize)word_at(words, i)->length);
    }
    return g_string_free(text, FALSE);
}

static bool is_among(const Words *words, guint index, const char *const *texts)
{
    for (; *texts; texts++)
        if (acsl_is(words, index, *texts))
            return true;
    return false;
}

#define AMONG(...) ((const char *const[]){__VA_ARGS__, NULL})

static const char *keep(Translation *translation, char *text)
{
    g_ptr_array_add(translation->pieces, text);
    return text;
}

#define CODE(...) keep(translation, g_strdup_printf(__VA_ARGS__))

static const char *written(Translation *translation, guint first, guint end)
{
    return keep(translation, acsl_text(translation->words, (Stretch){first, end}));
}

static const char *refuse(Translation *translation, const char *why)
{
    if (!translation->why)
        translation->why = g_strdup(why);
    return "";
}

/* The bracket that closes the one at `open`; else `end`. */
static guint closer(const Words *words, guint open, guint end)
{
    int depth = 0;
    for (guint i = open; i < end; i++) {
        depth += is_among(words, i, AMONG("(", "[")) - is_among(words, i, AMONG(")", "]"));
        if (depth == 0)
            return i;
    }
    return end;
}

static bool is_quantifier(const Words *words, guint index)
{
    return is_among(words, index, AMONG("\\forall", "\\exists"));
}

/* The first of the operators outside brackets and quantifiers; else the stretch's end. */
static guint find(const Words *words, Stretch stretch, const char *const *operators)
{
    for (guint i = stretch.first; i < stretch.end && !is_quantifier(words, i);
         i = closer(words, i, stretch.end) + 1)
        if (is_among(words, i, operators))
            return i;
    return stretch.end;
}

static Stretch unbracketed(const Words *words, Stretch stretch)
{
    while (stretch.first + 2 < stretch.end && acsl_is(words, stretch.first, "(") &&
           closer(words, stretch.first, stretch.end) == stretch.end - 1)
        stretch = (Stretch){stretch.first + 1, stretch.end - 1};
    return stretch;
}

static const char *expression(Translation *translation, guint first, guint end);

static bool mentions(const Translation *translation, Stretch stretch, const char *name)
{
    for (guint i = stretch.first; i < stretch.end; i++)
        if (acsl_is(translation->words, i, name))
            return true;
    return false;
}

/* Under a quantifier, it keeps one value for each of its range. */
static const char *old_value(Translation *translation, Stretch inner)
{
    Acsl *acsl = translation->acsl;
    const Binder *used = NULL;
    for (const Binder *binder = translation->binder; binder; binder = binder->outer) {
        if (used && mentions(translation, inner, binder->name))
            return refuse(translation, "an \\old may use only one quantified variable");
        used = mentions(translation, inner, binder->name) ? binder : used;
    }
    translation->in_old = true;
    const char *code = expression(translation, inner.first, inner.end);
    translation->in_old = false;
    unsigned number = ++acsl->snapshot_count;
    if (!used) {
        g_string_append_printf(acsl->snapshots, "__typeof__((void)0, %s) old_%u = %s;\n", code,
                               number, code);
        return CODE("old_%u", number);
    }
    const char *range = CODE("%s %s", used->from, used->below);
    if (g_regex_match_simple(CODE("\\b%s\\b", acsl->result), range, 0, 0))
        return refuse(translation, "the range of an \\old must be known before the call");
    g_string_append_printf(
        acsl->snapshots,
        "__typeof__(__extension__({ long long %s = 0; %s; })) old_%u[(%s) > (%s) ? (%s) - (%s) : "
        "1];\n(void)FORALL(%s, %s, %s, (old_%u[%s - (%s)] = %s, 1));\n",
        used->name, code, number, used->below, used->from, used->below, used->from, used->name,
        used->from, used->below, number, used->name, used->from, code);
    return CODE("old_%u[%s - (%s)]", number, used->name, used->from);
}

/* Inputs are whole objects, so a pointer is valid unless it is null. */
static const char *validity(Translation *translation, Stretch inner)
{
    guint end = find(translation->words, inner, AMONG("+"));
    return CODE("(%s != 0)", expression(translation, inner.first, end));
}

/* Translates the word at `*at`, which starts with a backslash, and moves to the end of it. */
static const char *keyword(Translation *translation, guint *at, guint end)
{
    const Words *words = translation->words;
    const char *name = written(translation, *at, *at + 1);
    bool is_after_call = translation->acsl->is_after_call && !translation->in_old;
    if (is_among(words, *at, AMONG("\\true", "\\false", "\\null")))
        return name[1] == 't' ? "1" : "0";
    if (is_among(words, *at, AMONG("\\result", "\\old")) && !is_after_call)
        return refuse(translation, CODE("%s has no meaning before the call", name));
    if (acsl_is(words, *at, "\\result"))
        return translation->acsl->result;
    bool is_known = acsl_is(words, *at, "\\old") ||
                    (!is_after_call && is_among(words, *at, AMONG("\\valid", "\\valid_read")));
    if (!is_known || !acsl_is(words, *at + 1, "(") || closer(words, *at + 1, end) == end)
        return refuse(translation, CODE("%s is outside the subset", name));
    Stretch inner = {*at + 2, closer(words, *at + 1, end)};
    *at = inner.end;
    return name[1] == 'o' ? old_value(translation, inner) : validity(translation, inner);
}

/* Words with no logical operator or comparison outside brackets. */
static const char *operand(Translation *translation, guint first, guint end)
{
    const Words *words = translation->words;
    g_autoptr(GString) code = g_string_new(NULL);
    for (guint i = first; i < end; i++) {
        const Word *word = word_at(words, i);
        g_string_append(code, i > first && word->is_spaced ? " " : "");
        if (is_quantifier(words, i)) {
            g_string_append(code, expression(translation, i, end));
            break;
        }
        if (is_among(words, i, AMONG("(", "["))) {
            guint close = closer(words, i, end);
            if (close == end)
                return refuse(translation, "a bracket is not closed");
            g_string_append_printf(code, "%c%s%c", word->text[0],
                                   close > i + 1 ? expression(translation, i + 1, close) : "",
                                   word_at(words, close)->text[0]);
            i = close;
        } else if (word->text[0] == '\\') {
            g_string_append(code, keyword(translation, &i, end));
        } else if (is_among(words, i,
                            AMONG("..", "^^", "-->", "<-->", "=", "+=", "-=", "++", "--", ";", "{",
                                  "}", "#", ")", "]"))) {
            return refuse(translation,
                          CODE("'%s' is outside the subset", written(translation, i, i + 1)));
        } else {
            g_string_append_len(code, word->text, (gssize)word->length);
        }
    }
    return keep(translation, g_strdup(code->str));
}

#define RELATIONS AMONG("<", "<=", ">", ">=", "==", "!=")

/* `a <= b < c` is a chain, as in mathematics. */
static const char *comparison(Translation *translation, guint first, guint end)
{
    guint at = find(translation->words, (Stretch){first, end}, RELATIONS);
    if (at == end)
        return operand(translation, first, end);
    guint next = find(translation->words, (Stretch){at + 1, end}, RELATIONS);
    const char *left = expression(translation, first, at);
    const char *link = CODE("%s %s %s", left, written(translation, at, at + 1),
                            expression(translation, at + 1, next));
    return next == end ? link : CODE("(%s && %s)", link, expression(translation, at + 1, end));
}

/* Takes the bounds of the variable from the chains among the conjuncts of `guard`. */
static void find_bounds(Translation *translation, Stretch guard, Binder *binder)
{
    const Words *words = translation->words;
    guard = unbracketed(words, guard);
    guint joint = find(words, guard, AMONG("&&"));
    if (joint < guard.end) {
        find_bounds(translation, (Stretch){guard.first, joint}, binder);
        find_bounds(translation, (Stretch){joint + 1, guard.end}, binder);
        return;
    }
    if (find(words, guard, AMONG("||", "==>", "?")) < guard.end)
        return;
    for (guint at; (at = find(words, guard, RELATIONS)) < guard.end; guard.first = at + 1) {
        Stretch left = {guard.first, at};
        Stretch right = {at + 1, find(words, (Stretch){at + 1, guard.end}, RELATIONS)};
        bool is_less = is_among(words, at, AMONG("<", "<="));
        bool is_strict = word_at(words, at)->length == 1;
        Stretch low = is_less ? left : right;
        Stretch high = is_less ? right : left;
        if (is_among(words, at, AMONG("==", "!=")))
            continue;
        if (high.end == high.first + 1 && mentions(translation, high, binder->name))
            binder->from =
                CODE(is_strict ? "(%s) + 1" : "%s", expression(translation, low.first, low.end));
        else if (low.end == low.first + 1 && mentions(translation, low, binder->name))
            binder->below =
                CODE(is_strict ? "%s" : "(%s) + 1", expression(translation, high.first, high.end));
    }
}

/* In `0 <= i < j < n`, an outer variable cannot be bounded by an inner one, so it takes that one's
 * bound. The guard is still tested for each value. */
static void widen_bounds(Translation *translation, Stretch guard, Binder *binder, Stretch inner)
{
    for (guint i = inner.first; i < inner.end; i += 2) {
        Binder other = {.name = written(translation, i, i + 1)};
        const char *pattern = CODE("\\b%s\\b", other.name);
        find_bounds(translation, guard, &other);
        if (binder->from && g_regex_match_simple(pattern, binder->from, 0, 0))
            binder->from = other.from;
        if (binder->below && g_regex_match_simple(pattern, binder->below, 0, 0))
            binder->below = other.below;
    }
}

/* `names` are the variables that are still to be bound, with commas between. */
static const char *bind(Translation *translation, bool is_forall, Stretch names, Stretch body)
{
    if (names.first >= names.end)
        return expression(translation, body.first, body.end);
    Stretch guard = unbracketed(translation->words, body);
    guard.end = is_forall ? find(translation->words, guard, AMONG("==>")) : guard.end;
    Binder binder = {translation->binder,
                     .name = written(translation, names.first, names.first + 1)};
    Stretch inner = {names.first + 2, names.end};
    find_bounds(translation, guard, &binder);
    widen_bounds(translation, guard, &binder, inner);
    if (!binder.from || !binder.below)
        return refuse(translation, CODE("%s needs a range, as in 0 <= %s < n %s ...", binder.name,
                                        binder.name, is_forall ? "==>" : "&&"));
    translation->binder = &binder;
    const char *code = bind(translation, is_forall, inner, body);
    translation->binder = binder.outer;
    return CODE("%s(%s, %s, %s, %s)", is_forall ? "FORALL" : "EXISTS", binder.name, binder.from,
                binder.below, code);
}

static const char *quantifier(Translation *translation, guint first, guint end)
{
    const Words *words = translation->words;
    guint semicolon = find(words, (Stretch){first + 1, end}, AMONG(";"));
    guint name = find(words, (Stretch){first + 1, semicolon}, AMONG(",")) - 1;
    bool is_list = name > first + 1 && semicolon < end;
    for (guint i = name; i < semicolon; i++)
        is_list &=
            (i - name) % 2 ? acsl_is(words, i, ",") : g_ascii_isalpha(word_at(words, i)->text[0]);
    if (!is_list || is_among(words, name - 1, AMONG("real", "double", "float", "*")))
        return refuse(translation, "a quantifier takes one integer type, names and a ';'");
    return bind(translation, acsl_is(words, first, "\\forall"), (Stretch){name, semicolon},
                (Stretch){semicolon + 1, end});
}

static const char *split(Translation *translation, guint first, guint end)
{
    /* From the loosest to the tightest. */
    static const struct {
        const char *word;
        const char *format;
    } operators[] = {
        {",", "%s, %s"},
        {"?", "%s ? %s"},
        {":", "%s : %s"},
        {"<==>", "(!(%s) == !(%s))"},
        {"==>", "(!(%s) || (%s))"},
        {"||", "%s || %s"},
        {"&&", "%s && %s"},
    };
    if (is_quantifier(translation->words, first))
        return quantifier(translation, first, end);
    for (size_t i = 0; i < G_N_ELEMENTS(operators); i++) {
        guint at = find(translation->words, (Stretch){first, end}, AMONG(operators[i].word));
        if (at == end)
            continue;
        const char *left = expression(translation, first, at);
        return CODE(operators[i].format, left, expression(translation, at + 1, end));
    }
    return comparison(translation, first, end);
}

static const char *expression(Translation *translation, guint first, guint end)
{
    if (translation->why || first >= end)
        return refuse(translation, "an operand is missing");
    if (translation->depth >= DEEPEST)
        return refuse(translation, "it is too long; split it");
    translation->depth++;
    const char *code = split(translation, first, end);
    translation->depth--;
    return code;
}

char *acsl_translate(Acsl *acsl, Stretch stretch, char **why)
{
    g_autoptr(GPtrArray) pieces = g_ptr_array_new_with_free_func(g_free);
    Translation translation = {acsl, acsl->words, .pieces = pieces};
    const char *code = expression(&translation, stretch.first, stretch.end);
    *why = translation.why;
    return *why ? NULL : g_strdup(code);
}
