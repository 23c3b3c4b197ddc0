#include "expr/lexeme.h"

#include <string.h>

/* Each operator's spellings in every notation, in a formula alone, and in ACSL alone. */
static const struct {
    const char *common;
    const char *formula;
    const char *acsl;
} spellings[] = {
    [EXPR_IFF] = {.common = " <==> ", " iff <-> <=> ↔ ⇔ ⟷ ⟺ "},
    [EXPR_IMPLIES] = {.common = " ==> ", " implies -> => → ⇒ ⟶ ⟹ "},
    [EXPR_OR] = {.common = " || ", " or ∨ "},
    [EXPR_XOR] = {.common = " ^^ ", " xor ^ ⊕ ⊻ "},
    [EXPR_AND] = {.common = " && ", " and ∧ "},
    [EXPR_NOT] = {.common = " ! ", " not ¬ "},
    [EXPR_COMMA] = {.common = " , "},
    [EXPR_QUESTION] = {.common = " ? "},
    [EXPR_COLON] = {.common = " : "},
    [EXPR_RANGE] = {.common = " .. "},
    [EXPR_BIT_OR] = {.common = " | "},
    [EXPR_BIT_XOR] = {.acsl = " ^ "},
    [EXPR_BIT_AND] = {.common = " & "},
    [EXPR_EQUAL] = {.common = " == ", " = "},
    [EXPR_NOT_EQUAL] = {.common = " != ", " <> /= ≠ "},
    [EXPR_LESS] = {.common = " < "},
    [EXPR_LESS_EQUAL] = {.common = " <= ", " ≤ ⩽ "},
    [EXPR_GREATER] = {.common = " > "},
    [EXPR_GREATER_EQUAL] = {.common = " >= ", " ≥ ⩾ "},
    [EXPR_SHIFT_LEFT] = {.common = " << "},
    [EXPR_SHIFT_RIGHT] = {.common = " >> "},
    [EXPR_ADD] = {.common = " + "},
    [EXPR_SUBTRACT] = {.common = " - "},
    [EXPR_MULTIPLY] = {.common = " * "},
    [EXPR_DIVIDE] = {.common = " / "},
    [EXPR_REMAINDER] = {.common = " % "},
    [EXPR_COMPLEMENT] = {.common = " ~ "},
    [EXPR_MEMBER] = {.common = " . ", .acsl = " -> "},
    [EXPR_OPAQUE] =
        {" ++ -- ",
         " === !== ~= !~ =~ ~* !~* ** // :: := ->> @ @> <@ @@ # #> #>> \\ ° ∈ ∉ ∋ ⊂ ⊆ ⊃ ⊇ "
         "∪ ∩ ∖ ≈ ≡ ≢ ≪ ≫ ± × · ⋅ ÷ − ∘ ",
         " = += -= *= /= %= &= |= ^= <<= >>= --> <--> "},
};

static const char attributes[] =
    " First Last Length Range Size Old Result Valid Pos Val Succ Pred Min Max Image Value Address "
    "Access Count Digits Delta Small Modulus Floor Ceiling Truncation Rounding Enum_Rep Base Class "
    "Loop_Entry Initialized ";

static const char *const quotes[][2] = {
    {"'", "'"}, {"\"", "\""}, {"`", "`"}, {"‘", "’"}, {"“", "”"}};

typedef struct {
    const char *text;
    bool is_acsl;
    /* An operand ends right where the next lexeme starts. */
    bool touches_operand;
} Splitter;

bool lexeme_is(const Lexeme *lexeme, const char *words)
{
    for (const char *word = words + 1; *word; word += strcspn(word, " ") + 1) {
        if (strcspn(word, " ") == lexeme->length &&
            g_ascii_strncasecmp(word, lexeme->start, lexeme->length) == 0)
            return true;
    }
    return false;
}

static bool is_word_character(const char *at)
{
    gunichar character = g_utf8_get_char(at);
    return g_unichar_isalnum(character) || g_unichar_ismark(character) || *at == '_' || *at == '$';
}

static const char *skip_blanks(const Splitter *splitter, const char *at)
{
    for (;;) {
        gunichar character = g_utf8_get_char(at);
        const char *close = at[0] == '/' && at[1] == '*' ? strstr(at + 2, "*/") : NULL;
        if (g_unichar_isspace(character) || g_unichar_type(character) == G_UNICODE_FORMAT ||
            (splitter->is_acsl && *at == '@'))
            at = g_utf8_next_char(at);
        else if (close)
            at = close + 2;
        else if (splitter->is_acsl ? strncmp(at, "//", 2) == 0
                                   : strncmp(at, "-- ", 3) == 0 &&
                                         (at == splitter->text || g_ascii_isspace(at[-1])))
            at += strcspn(at, "\n");
        else
            return at;
    }
}

static const char *end_of_word(const char *at)
{
    while (is_word_character(at))
        at = g_utf8_next_char(at);
    return at;
}

/* It may have a fraction, an exponent, and Ada's base, as in 16#FF#. */
static const char *end_of_number(const char *start)
{
    const char *exponent = g_ascii_strncasecmp(start, "0x", 2) == 0 ? "pP" : "eE";
    const char *at = end_of_word(start);
    while ((*at == '.' && at[1] != '.') || *at == '#' ||
           ((*at == '-' || *at == '+') && strchr(exponent, at[-1])))
        at = end_of_word(at + 1);
    return at;
}

/* Takes both C's \' and SQL's '', and SQL's lone backslash too. Returns NULL if it has no end. */
static const char *end_of_string(const char *at, const char *quote)
{
    size_t length = strlen(quote);
    for (; *at; at++) {
        bool is_quote = strncmp(at, quote, length) == 0;
        if (is_quote && strncmp(at + length, quote, length) != 0)
            return at + length;
        bool is_last = at[0] == '\\' && at[1] == '\'' && at[-1] == '\'' && strchr(" \r\n)", at[2]);
        if (is_quote)
            at += 2 * length - 1;
        else if (at[0] == '\\' && at[1] && !is_last)
            at++;
    }
    return NULL;
}

const char *lexeme_closing_quote(const char *at)
{
    for (size_t i = 0; i < G_N_ELEMENTS(quotes); i++) {
        if (strncmp(at, quotes[i][0], strlen(quotes[i][0])) == 0)
            return quotes[i][1];
    }
    return NULL;
}

static Lexeme lexeme_of(LexemeKind kind, const char *start, const char *end)
{
    return (Lexeme){kind, .start = start, .length = (uint32_t)(end - start)};
}

/* `A'Last` and `A'Old'Last` have attributes, whereas `N'last'` is a string of SQL. */
static bool is_attribute(const Splitter *splitter, const char *at)
{
    if (*at != '\'' || splitter->is_acsl || !splitter->touches_operand)
        return false;
    const char *end = end_of_word(at + 1);
    Lexeme name = lexeme_of(LEXEME_WORD, at + 1, end);
    return lexeme_is(&name, attributes) && (*end != '\'' || g_ascii_isalpha(end[1]));
}

/* Gives the lexeme the operator with the longest spelling there. A word must match whole. */
static void match_operator(const Splitter *splitter, Lexeme *lexeme)
{
    bool is_word = lexeme->kind == LEXEME_WORD;
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(spellings); i++) {
        ExprOperator op = (ExprOperator)(i / 2);
        const char *list = i % 2               ? spellings[op].common
                           : splitter->is_acsl ? spellings[op].acsl
                                               : spellings[op].formula;
        for (const char *word = list ? list + 1 : ""; *word; word += strcspn(word, " ") + 1) {
            size_t length = strcspn(word, " ");
            if ((is_word ? length == lexeme->length : length >= lexeme->length) &&
                g_ascii_strncasecmp(lexeme->start, word, length) == 0)
                *lexeme = (Lexeme){op <= EXPR_NOT ? LEXEME_LOGIC : LEXEME_SYMBOL, op, lexeme->start,
                                   (uint32_t)length, 0};
        }
    }
}

static Lexeme read_word(const Splitter *splitter, const char *at)
{
    const char *end = end_of_word(at + (*at == '\\'));
    /* A prime, as in x' > x, and not the quote of N'text'. */
    size_t primes = splitter->is_acsl ? 0 : strspn(end, "'");
    if (strchr(" \t\r\n=<>!&|^+-*/)]", end[primes]))
        end += primes;
    Lexeme word = lexeme_of(LEXEME_WORD, at, end);
    match_operator(splitter, &word);
    if (word.op == EXPR_AND || word.op == EXPR_OR) {
        const char *next = skip_blanks(splitter, end);
        Lexeme second = lexeme_of(LEXEME_WORD, next, end_of_word(next));
        if (lexeme_is(&second, word.op == EXPR_AND ? " then " : " else "))
            word.length = (uint32_t)(next - at) + second.length;
    }
    return word;
}

static Lexeme read_lexeme(const Splitter *splitter, const char *at)
{
    if (is_attribute(splitter, at))
        return (Lexeme){LEXEME_SYMBOL, EXPR_ATTRIBUTE, at, (uint32_t)(end_of_word(at + 1) - at), 0};
    const char *next = g_utf8_next_char(at);
    const char *quote = lexeme_closing_quote(at);
    if (quote) {
        const char *end = end_of_string(next, quote);
        return end ? lexeme_of(LEXEME_STRING, at, end)
                   : lexeme_of(LEXEME_BROKEN, at, at + strlen(at));
    }
    if (g_ascii_isdigit(*at) ||
        (*at == '.' && g_ascii_isdigit(*next) && !splitter->touches_operand))
        return lexeme_of(LEXEME_WORD, at, end_of_number(at));
    if (is_word_character(at) || (splitter->is_acsl && *at == '\\'))
        return read_word(splitter, at);
    Lexeme lexeme = lexeme_of(LEXEME_SYMBOL, at, next);
    if (strchr("([{", *at))
        lexeme.kind = LEXEME_OPEN;
    else if (strchr(")]}", *at))
        lexeme.kind = LEXEME_CLOSE;
    else if (g_ascii_iscntrl(*at))
        lexeme.kind = LEXEME_BROKEN;
    else if (lexeme_is(&lexeme, " ⊤ ⊥ ∞ ∅ "))
        lexeme.kind = LEXEME_WORD;
    else
        match_operator(splitter, &lexeme);
    return lexeme;
}

GArray *lexemes_split(const char *text, Notation notation)
{
    GArray *lexemes = g_array_new(false, false, sizeof(Lexeme));
    Splitter splitter = {text, notation == NOTATION_ACSL, false};
    Lexeme last = lexeme_of(LEXEME_END, text, text);
    for (const char *at; *(at = skip_blanks(&splitter, last.start + last.length));) {
        bool is_operand =
            last.kind == LEXEME_WORD || last.kind == LEXEME_CLOSE || last.op == EXPR_ATTRIBUTE;
        splitter.touches_operand = is_operand && at == last.start + last.length;
        last = read_lexeme(&splitter, at);
        g_array_append_val(lexemes, last);
    }
    return g_array_append_vals(lexemes, &(Lexeme){LEXEME_END, .start = last.start + last.length},
                               1);
}

char *lexemes_text(const Lexeme *first, const Lexeme *end, const char *gap)
{
    GString *text = g_string_new(NULL);
    for (const Lexeme *lexeme = first; lexeme < end; lexeme++) {
        if (lexeme > first && !lexeme_touches_next(lexeme - 1))
            g_string_append(text, gap);
        g_string_append_len(text, lexeme->start, lexeme->length);
    }
    return g_string_free(text, false);
}
