#include "solve/parse.h"

#include "base/error.h"

#include <errno.h>
#include <math.h>
#include <string.h>

enum { MAX_PIECES = 512, MAX_EXACT_DIGITS = 15 };

#define SORT_OF_WHOLE ((Sort){SORT_SIGNED, 64})
#define SORT_OF_FRACTION ((Sort){SORT_FLOAT, 64})

typedef struct {
    char *text;
    /* How many brackets are open around it. A bracket is outside itself. */
    int depth;
} Piece;

typedef struct {
    Terms *terms;
    const Names *names;
    Piece pieces[MAX_PIECES];
    /* The first name that was not known, or NULL. */
    char *unknown;
} Parser;

/* Pieces from `first` to before `end`. */
typedef struct {
    size_t first;
    size_t end;
} Range;

typedef struct {
    const char *spellings;
    int level;
    TermOperator op;
    bool is_swapped;
    bool is_negated;
} Operator;

static const Operator operators[] = {
    {" || or ", 1, TERM_OR, false, false},       {" && ", 2, TERM_AND, false, false},
    {" | ", 3, TERM_BIT_OR, false, false},       {" ^ ", 4, TERM_BIT_XOR, false, false},
    {" & ", 5, TERM_BIT_AND, false, false},      {" == = ", 6, TERM_EQUAL, false, false},
    {" != <> ≠ ", 6, TERM_EQUAL, false, true},   {" < ", 7, TERM_LESS, false, false},
    {" > ", 7, TERM_LESS, true, false},          {" <= ≤ ", 7, TERM_LESS_EQUAL, false, false},
    {" >= ≥ ", 7, TERM_LESS_EQUAL, true, false}, {" << ", 8, TERM_SHIFT_LEFT, false, false},
    {" >> ", 8, TERM_SHIFT_RIGHT, false, false}, {" + ", 9, TERM_ADD, false, false},
    {" - ", 9, TERM_SUBTRACT, false, false},     {" * ", 10, TERM_MULTIPLY, false, false},
    {" / ", 10, TERM_DIVIDE, false, false},      {" % ", 10, TERM_REMAINDER, false, false},
};

static bool split(Parser *parser, const char *text, size_t *count)
{
    static GRegex *pattern;
    if (g_once_init_enter(&pattern))
        g_once_init_leave(&pattern, g_regex_new("0[xX]\\w+|\\.?\\d(?:[eE][-+]|[\\w.])*|[\\w$]+|"
                                                "'(?:\\\\.|[^'\\\\])*'|\"(?:\\\\.|[^\"\\\\])*\"|"
                                                "[<>=!]=|<>|<<|>>|->|&&|\\|\\||\\+\\+|--|\\S",
                                                0, 0, NULL));
    g_autoptr(GMatchInfo) match = NULL;
    int depth = 0;
    for (g_regex_match(pattern, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        if (*count == MAX_PIECES)
            return false;
        char *piece = g_match_info_fetch(match, 0);
        depth -= *piece == ')' || *piece == ']';
        parser->pieces[(*count)++] = (Piece){piece, depth};
        depth += *piece == '(' || *piece == '[';
    }
    return depth == 0;
}

/* Each of `spellings` has a space on both sides. */
static bool is(const Parser *parser, size_t at, const char *spellings)
{
    char padded[16];
    return (size_t)g_snprintf(padded, sizeof padded, " %s ", parser->pieces[at].text) <
               sizeof padded &&
           strcasestr(spellings, padded);
}

static bool is_word(const char *text)
{
    return g_unichar_isalnum(g_utf8_get_char(text)) || strchr("_$'\"", *text) ||
           (*text == '.' && text[1]);
}

static bool is_outermost(const Parser *parser, Range range, size_t at)
{
    return parser->pieces[at].depth == parser->pieces[range.first].depth;
}

/* Returns the first such piece outside brackets, or the range's end. */
static size_t find(const Parser *parser, Range range, const char *spellings)
{
    size_t at = range.first;
    while (at < range.end && !(is_outermost(parser, range, at) && is(parser, at, spellings)))
        at++;
    return at;
}

static const Operator *loosest_operator(const Parser *parser, Range range, size_t *place)
{
    const Operator *loosest = NULL;
    for (size_t at = range.first + 1; at < range.end; at++) {
        bool follows_operand = is_word(parser->pieces[at - 1].text) || is(parser, at - 1, " ) ] ");
        if (!follows_operand || !is_outermost(parser, range, at))
            continue;
        for (const Operator *next = operators; next < operators + G_N_ELEMENTS(operators); next++) {
            if (is(parser, at, next->spellings) && (!loosest || next->level <= loosest->level)) {
                loosest = next;
                *place = at;
            }
        }
    }
    return loosest;
}

static Sort sort_of(const Parser *parser, TermId id)
{
    return terms_get(parser->terms, id)->sort;
}

static Sort common_sort(Sort one, Sort other)
{
    if (one.kind == SORT_FLOAT || other.kind == SORT_FLOAT)
        return SORT_OF_FRACTION;
    if (one.bits == 64 && one.kind != SORT_SIGNED)
        return one;
    return other.bits == 64 && other.kind != SORT_SIGNED ? other : SORT_OF_WHOLE;
}

/* A decimal with more digits than a double keeps is not quite the number that was written. */
static TermId fraction(Parser *parser, double number, bool is_exact)
{
    TermId id =
        terms_constant(parser->terms, SORT_OF_FRACTION, sort_float_bits(SORT_OF_FRACTION, number));
    return is_exact ? id : terms_unary(parser->terms, TERM_UNSURE, id);
}

static TermId widen(Parser *parser, TermId id, Sort sort)
{
    Term term = *terms_get(parser->terms, id);
    if (term.op != TERM_CONSTANT || sort.kind != SORT_FLOAT || term.sort.kind != SORT_SIGNED)
        return terms_convert(parser->terms, id, sort);
    double number = (double)(int64_t)sort_extend(term.sort, term.value);
    if (term.is_character)
        return terms_add(parser->terms, (Term){TERM_CONSTANT, sort, .is_character = true,
                                               .value = sort_float_bits(sort, number)});
    return fraction(parser, number, fabs(number) < pow(10, MAX_EXACT_DIGITS));
}

static bool needs_integers(TermOperator op)
{
    return op == TERM_COMPLEMENT || (op >= TERM_REMAINDER && op <= TERM_BIT_XOR);
}

static TermId combine(Parser *parser, TermOperator op, TermId left, TermId right)
{
    if (!left || !right)
        return 0;
    Sort sort = common_sort(sort_of(parser, left), sort_of(parser, right));
    if (op == TERM_AND || op == TERM_OR)
        sort = SORT_OF_TRUTH;
    if (needs_integers(op) && sort.kind == SORT_FLOAT)
        return 0;
    left = widen(parser, left, sort);
    return terms_binary(parser->terms, op, left, widen(parser, right, sort));
}

static TermId negate_if(Parser *parser, bool is_negated, TermId truth)
{
    return truth && is_negated ? terms_unary(parser->terms, TERM_NOT, truth) : truth;
}

static TermId read_character(Parser *parser, const char *text)
{
    g_autofree char *inner = g_strndup(text + 1, MAX(strlen(text), 2) - 2);
    g_autofree char *plain = g_strcompress(inner);
    uint64_t code = (uint8_t)*plain;
    if (g_str_has_prefix(inner, "\\x")) {
        if (!g_ascii_string_to_unsigned(inner + 2, 16, 0, 127, &code, NULL))
            return 0;
    } else if (strcmp(inner, "\\a") == 0) {
        code = '\a';
    } else if (!*inner || strlen(plain) > 1 || code > 127) {
        return 0;
    }
    return terms_add(parser->terms,
                     (Term){TERM_CONSTANT, SORT_OF_WHOLE, .is_character = true, .value = code});
}

static TermId read_number_literal(Parser *parser, const char *text)
{
    char *rest = NULL;
    /* 010 is ten in a specification and eight in C. */
    if (text[0] == '0' && g_ascii_isdigit(text[1]))
        return 0;
    errno = 0;
    uint64_t whole = g_ascii_strtoull(text, &rest, 0);
    if (!errno && rest != text && !rest[strspn(rest, "uUlL")])
        return terms_constant(parser->terms,
                              whole > INT64_MAX ? (Sort){SORT_UNSIGNED, 64} : SORT_OF_WHOLE, whole);
    double number = g_ascii_strtod(text, &rest);
    if (errno || rest[strspn(rest, "fF")])
        return 0;
    return fraction(parser, number, strspn(text, "0123456789.") <= MAX_EXACT_DIGITS + 1);
}

/* A word with any suffixes: members, indexes and arguments. */
static bool is_name(const Parser *parser, Range range)
{
    for (size_t at = range.first + 1; at < range.end; at++) {
        bool is_member = is(parser, at - 1, " . -> ") && is_word(parser->pieces[at].text);
        if (is_outermost(parser, range, at) && !is_member && !is(parser, at, " . -> ( ) [ ] "))
            return false;
    }
    return is_word(parser->pieces[range.first].text);
}

static TermId read_operand(Parser *parser, Range range, NameUse use, TermId peer)
{
    if (!is_name(parser, range))
        return 0;
    g_autoptr(GString) name = g_string_new(NULL);
    for (size_t at = range.first; at < range.end; at++)
        g_string_append(name, parser->pieces[at].text);
    bool is_number = g_ascii_isdigit(*name->str) || *name->str == '.';
    TermId literal = is_number            ? read_number_literal(parser, name->str)
                     : *name->str == '\'' ? read_character(parser, name->str)
                                          : 0;
    TermId id = 0;
    if (peer || !literal)
        id = parser->names->resolve(name->str, use, peer, parser->names->data);
    if (!id && !literal && range.end == range.first + 1 && is(parser, range.first, " true false "))
        id = terms_truth(parser->terms, is(parser, range.first, " true "));
    if (!id && !literal && !parser->unknown)
        parser->unknown = g_strdup(name->str);
    return id ? id : literal;
}

static TermId read_range(Parser *parser, Range range, NameUse use, TermId peer);

static TermId read_prefixed(Parser *parser, Range range, NameUse use)
{
    char prefix = *parser->pieces[range.first++].text;
    use = prefix == '!' ? USE_TRUTH : prefix == '~' ? USE_INTEGER : MAX(use, USE_NUMBER);
    TermId id = read_range(parser, range, use, 0);
    if (!id || prefix == '+')
        return id;
    if (prefix == '!')
        return negate_if(parser, true, terms_convert(parser->terms, id, SORT_OF_TRUTH));
    id = widen(parser, id, common_sort(sort_of(parser, id), SORT_OF_WHOLE));
    Term inner = *terms_get(parser->terms, id);
    if (prefix == '~')
        return inner.sort.kind == SORT_FLOAT ? 0 : terms_unary(parser->terms, TERM_COMPLEMENT, id);
    if (inner.op != TERM_CONSTANT)
        return terms_unary(parser->terms, TERM_NEGATE, id);
    if (inner.sort.kind == SORT_FLOAT)
        return fraction(parser, -sort_float_value(inner.sort, inner.value), true);
    bool fits = inner.sort.kind == SORT_SIGNED || inner.value == (uint64_t)INT64_MIN;
    return fits ? terms_constant(parser->terms, SORT_OF_WHOLE, -inner.value) : 0;
}

static TermId read_binary(Parser *parser, Range range, size_t at, const Operator *found,
                          NameUse use)
{
    Range before = {range.first, at};
    Range behind = {at + 1, range.end};
    bool compares = found->op >= TERM_EQUAL && found->op <= TERM_LESS_EQUAL;
    size_t unused = 0;
    const Operator *inner = loosest_operator(parser, before, &unused);
    /* C and mathematics read `0 < x < 5` differently. */
    if (compares && inner && inner->level == found->level)
        return 0;
    use = found->op >= TERM_AND       ? USE_TRUTH
          : compares                  ? USE_NUMBER
          : needs_integers(found->op) ? USE_INTEGER
                                      : MAX(use, USE_NUMBER);
    TermId left = read_range(parser, before, use, 0);
    TermId right = read_range(parser, behind, use, compares ? left : 0);
    if (compares && !left && right && is_name(parser, before) &&
        (left = read_operand(parser, before, use, right)))
        g_clear_pointer(&parser->unknown, g_free);
    TermId id = combine(parser, found->op, found->is_swapped ? right : left,
                        found->is_swapped ? left : right);
    return negate_if(parser, found->is_negated, id);
}

static TermId read_between(Parser *parser, TermId subject, Range range)
{
    size_t middle = find(parser, range, " and ");
    TermId low = read_range(parser, (Range){range.first, middle}, USE_NUMBER, subject);
    TermId high = read_range(parser, (Range){middle + 1, range.end}, USE_NUMBER, subject);
    TermId above = combine(parser, TERM_LESS_EQUAL, low, subject);
    return combine(parser, TERM_AND, above, combine(parser, TERM_LESS_EQUAL, subject, high));
}

static bool is_bracketed(const Parser *parser, Range range)
{
    return is(parser, range.first, " ( ") && find(parser, range, " ) ") == range.end - 1;
}

static TermId read_list(Parser *parser, TermId subject, Range range)
{
    if (!is_bracketed(parser, range))
        return 0;
    TermId any = terms_truth(parser->terms, false);
    for (Range item = {range.first + 1, 0}; item.first < range.end; item.first = item.end + 1) {
        item.end = find(parser, (Range){item.first, range.end - 1}, " , ");
        TermId value = read_range(parser, item, USE_NUMBER, subject);
        any = combine(parser, TERM_OR, any, combine(parser, TERM_EQUAL, subject, value));
    }
    return any;
}

static TermId read_range(Parser *parser, Range range, NameUse use, TermId peer)
{
    if (range.first >= range.end)
        return 0;
    size_t at = find(parser, range, " between in ");
    if (at > range.first && at + 1 < range.end && find(parser, range, " && || or ") == range.end) {
        bool is_negated = is(parser, at - 1, " not ");
        TermId subject = read_range(parser, (Range){range.first, at - is_negated}, USE_NUMBER, 0);
        Range rest = {at + 1, range.end};
        return negate_if(
            parser, is_negated,
            (is(parser, at, " in ") ? read_list : read_between)(parser, subject, rest));
    }
    if (find(parser, range, " ? , and not is like ") < range.end && range.end > range.first + 1)
        return 0;
    const Operator *found = loosest_operator(parser, range, &at);
    if (found)
        return read_binary(parser, range, at, found, use);
    if (is(parser, range.first, " ! ~ - + "))
        return read_prefixed(parser, range, use);
    if (is_bracketed(parser, range))
        return read_range(parser, (Range){range.first + 1, range.end - 1}, use, peer);
    return read_operand(parser, range, use, peer);
}

TermId parse_clause_term(Terms *terms, const char *text, const Names *names, GError **error)
{
    g_autofree Parser *parser = g_new0(Parser, 1);
    parser->terms = terms;
    parser->names = names;
    size_t count = 0;
    TermId id =
        split(parser, text, &count) ? read_range(parser, (Range){0, count}, USE_TRUTH, 0) : 0;
    if (!id && parser->unknown)
        error_set(error, "'%s' is not known, in '%s'", parser->unknown, text);
    else if (!id)
        error_set(error,
                  "cannot read '%s'; write it with names, numbers and C's operators, and "
                  "join comparisons with &&",
                  text);
    for (size_t i = 0; i < count; i++)
        g_free(parser->pieces[i].text);
    g_free(parser->unknown);
    return id ? terms_convert(terms, id, SORT_OF_TRUTH) : 0;
}

static TermId node_term(Terms *terms, FormulaKind kind, TermId left, TermId right)
{
    if (kind == FORMULA_AND || kind == FORMULA_STRICT_AND)
        return terms_binary(terms, TERM_AND, left, right);
    if (kind == FORMULA_OR || kind == FORMULA_STRICT_OR)
        return terms_binary(terms, TERM_OR, left, right);
    if (kind == FORMULA_IMPLIES)
        return terms_binary(terms, TERM_OR, terms_unary(terms, TERM_NOT, left), right);
    TermId equal = terms_binary(terms, TERM_EQUAL, left, right);
    return kind == FORMULA_EQUAL || kind == FORMULA_IFF ? equal
                                                        : terms_unary(terms, TERM_NOT, equal);
}

TermId formula_term(Terms *terms, const Formula *formula, const TermId *clauses)
{
    g_autofree TermId *ids = g_new0(TermId, formula->node_count);
    for (uint32_t i = 0; i < formula->node_count; i++) {
        FormulaNode node = formula->nodes[i];
        if (node.kind == FORMULA_CLAUSE)
            ids[i] = clauses[node.left];
        else if (node.kind == FORMULA_NOT)
            ids[i] = terms_unary(terms, TERM_NOT, ids[node.left]);
        else if (formula_kind_is_binary(node.kind))
            ids[i] = node_term(terms, node.kind, ids[node.left], ids[node.right]);
        else
            ids[i] = terms_truth(terms, node.kind == FORMULA_TRUE);
    }
    return ids[formula_root(formula)];
}
