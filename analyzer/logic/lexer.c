#include "logic/lexer.h"

#include "base/error.h"
#include "base/text.h"

#include <string.h>

typedef struct {
    const char *text;
    TokenKind kind;
    FormulaKind logic;
} Spelling;

/* The first that matches wins. Words must match whole, in any case. */
static const Spelling spellings[] = {
    {"not", TOKEN_LOGIC, FORMULA_NOT},
    {"and", TOKEN_LOGIC, FORMULA_AND},
    {"or", TOKEN_LOGIC, FORMULA_OR},
    {"xor", TOKEN_LOGIC, FORMULA_XOR},
    {"implies", TOKEN_LOGIC, FORMULA_IMPLIES},
    {"iff", TOKEN_LOGIC, FORMULA_IFF},
    {"<->", TOKEN_LOGIC, FORMULA_IFF},
    {"<=>", TOKEN_LOGIC, FORMULA_IFF},
    {"->", TOKEN_LOGIC, FORMULA_IMPLIES},
    {"=>", TOKEN_LOGIC, FORMULA_IMPLIES},
    {"&&", TOKEN_LOGIC, FORMULA_AND},
    {"||", TOKEN_LOGIC, FORMULA_OR},
    {"¬", TOKEN_LOGIC, FORMULA_NOT},
    {"∧", TOKEN_LOGIC, FORMULA_AND},
    {"∨", TOKEN_LOGIC, FORMULA_OR},
    {"⊕", TOKEN_LOGIC, FORMULA_XOR},
    {"⊻", TOKEN_LOGIC, FORMULA_XOR},
    {"→", TOKEN_LOGIC, FORMULA_IMPLIES},
    {"⇒", TOKEN_LOGIC, FORMULA_IMPLIES},
    {"↔", TOKEN_LOGIC, FORMULA_IFF},
    {"⇔", TOKEN_LOGIC, FORMULA_IFF},
    {"⊤", TOKEN_WORD, 0},
    {"⊥", TOKEN_WORD, 0},
    {"===", TOKEN_SYMBOL, 0},
    {"!==", TOKEN_SYMBOL, 0},
    {"==", TOKEN_SYMBOL, 0},
    {"!=", TOKEN_SYMBOL, 0},
    {"<=", TOKEN_SYMBOL, 0},
    {">=", TOKEN_SYMBOL, 0},
    {"<>", TOKEN_SYMBOL, 0},
    {"/=", TOKEN_SYMBOL, 0},
    {"~=", TOKEN_SYMBOL, 0},
    {"<<", TOKEN_SYMBOL, 0},
    {">>", TOKEN_SYMBOL, 0},
    {"++", TOKEN_SYMBOL, 0},
    {"--", TOKEN_SYMBOL, 0},
    {"::", TOKEN_SYMBOL, 0},
    {"..", TOKEN_SYMBOL, 0},
    {"!~", TOKEN_SYMBOL, 0},
    {"!", TOKEN_LOGIC, FORMULA_NOT},
    {"^", TOKEN_LOGIC, FORMULA_XOR},
};

static const char *const quotes[][2] = {
    {"'", "'"}, {"\"", "\""}, {"`", "`"}, {"‘", "’"}, {"“", "”"}};

/* How many characters of the line an error shows on each side of the caret. */
enum { CONTEXT = 50 };

static void append_excerpt(GString *out, const char *start, const char *end)
{
    g_autofree char *part = g_strndup(start, (size_t)(end - start));
    text_append_visible(out, g_strdelimit(part, "\t", ' '));
}

bool syntax_error(GError **error, const char *text, const char *place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    const char *line = text;
    unsigned line_number = 1;
    for (const char *at = text; at < place; at++) {
        line_number += *at == '\n';
        line = *at == '\n' ? at + 1 : line;
    }
    long column = g_utf8_pointer_to_offset(line, place);
    g_autoptr(GString) shown = g_string_new(column > CONTEXT ? "..." : "");
    append_excerpt(shown, g_utf8_offset_to_pointer(line, MAX(0, column - CONTEXT)), place);
    int indent = (int)text_width(shown->str);
    size_t rest = strcspn(place, "\r\n");
    size_t kept = MIN(rest, CONTEXT);
    while ((place[kept] & 0xC0) == 0x80)
        kept++;
    append_excerpt(shown, place, place + kept);
    g_autofree char *where = line_number > 1 ? g_strdup_printf("line %u, ", line_number) : NULL;
    return error_set(error, "%scolumn %ld: %s\n  %s%s\n  %*s^", where ? where : "", column + 1,
                     message, shown->str, kept < rest ? "..." : "", indent, "");
}

bool token_is(const Token *token, const char *words)
{
    for (const char *word = words + 1; *word; word += strcspn(word, " ") + 1) {
        if (strcspn(word, " ") == token->length &&
            g_ascii_strncasecmp(word, token->start, token->length) == 0)
            return true;
    }
    return false;
}

static bool is_word_character(const char *at)
{
    gunichar character = g_utf8_get_char(at);
    return g_unichar_isalnum(character) || g_unichar_ismark(character) || *at == '_' || *at == '$';
}

static bool is_blank(const char *at)
{
    gunichar character = g_utf8_get_char(at);
    return g_unichar_isspace(character) || g_unichar_type(character) == G_UNICODE_FORMAT;
}

static const char *skip_blanks(const char *text, const char *at)
{
    for (;;) {
        if (is_blank(at))
            at = g_utf8_next_char(at);
        else if (g_str_has_prefix(at, "/*") && strstr(at + 2, "*/"))
            at = strstr(at + 2, "*/") + 2;
        else if (strncmp(at, "-- ", 3) == 0 && (at == text || g_ascii_isspace(at[-1])))
            at += strcspn(at, "\n");
        else
            return at;
    }
}

static const char *end_of_word(const char *at)
{
    while (is_word_character(at))
        at = g_utf8_next_char(at);
    /* A prime, as in x' > x, and not the quote of N'text'. */
    size_t primes = strspn(at, "'");
    return strchr(" \t\r\n=<>!&|^+-*/)]", at[primes]) ? at + primes : at;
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

static bool read_token(const char *text, Token *token, GError **error)
{
    const char *at = token->start;
    for (size_t i = 0; i < G_N_ELEMENTS(quotes); i++) {
        if (strncmp(at, quotes[i][0], strlen(quotes[i][0])) != 0)
            continue;
        const char *end = end_of_string(at + strlen(quotes[i][0]), quotes[i][1]);
        if (!end)
            return syntax_error(error, text, at, "this string has no end; add %s", quotes[i][1]);
        *token = (Token){TOKEN_STRING, .start = at, .length = (size_t)(end - at)};
        return true;
    }
    bool is_word = is_word_character(at);
    token->length = (size_t)((is_word ? end_of_word(at) : g_utf8_next_char(at)) - at);
    token->kind = is_word ? TOKEN_WORD : TOKEN_SYMBOL;
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        size_t length = strlen(spellings[i].text);
        if ((!is_word || length == token->length) &&
            g_ascii_strncasecmp(at, spellings[i].text, length) == 0) {
            *token = (Token){spellings[i].kind, spellings[i].logic, at, length, 0};
            return true;
        }
    }
    if (strchr("([{", *at))
        token->kind = TOKEN_OPEN;
    else if (strchr(")]}", *at))
        token->kind = TOKEN_CLOSE;
    else if (g_ascii_iscntrl(*at))
        return syntax_error(error, text, at, "this is a control character; remove it");
    return true;
}

static const char *closer_of(const Token *open)
{
    switch (*open->start) {
    case '(':
        return ")";
    case '[':
        return "]";
    case '{':
        return "}";
    default:
        return "END";
    }
}

/* `case` and `end` are also good names, so only a WHEN soon after makes the first a bracket. */
static bool opens_case(const Token *token)
{
    if (!token_is(token, " case "))
        return false;
    do
        token++;
    while (token->kind != TOKEN_END && token->kind != TOKEN_LOGIC &&
           !token_is(token, " when case "));
    return token_is(token, " when ");
}

static bool match_brackets(const char *text, Token *tokens, GError **error)
{
    /* While a bracket is open, its `partner` leads to the one around it. */
    const uint32_t none = UINT32_MAX;
    uint32_t open = none;
    for (uint32_t i = 0; tokens[i].kind != TOKEN_END; i++) {
        Token *token = &tokens[i];
        const char *closer = open == none ? "" : closer_of(&tokens[open]);
        if (token->kind == TOKEN_OPEN || opens_case(token)) {
            token->kind = TOKEN_OPEN;
            token->partner = open;
            open = i;
        } else if (*closer == 'E' ? token_is(token, " end ") : *closer == *token->start) {
            token->kind = TOKEN_CLOSE;
            token->partner = open;
            open = tokens[open].partner;
            tokens[token->partner].partner = i;
        } else if (token->kind == TOKEN_CLOSE && open == none) {
            return syntax_error(error, text, token->start,
                                "this '%c' closes nothing; remove it or add its opening one",
                                *token->start);
        } else if (token->kind == TOKEN_CLOSE) {
            return syntax_error(error, text, token->start, "expected '%s' here", closer);
        }
    }
    return open == none ||
           syntax_error(error, text, tokens[open].start, "this '%.*s' is never closed; add '%s'",
                        (int)tokens[open].length, tokens[open].start, closer_of(&tokens[open]));
}

/* SQL's WHERE, and not a clause of that name. */
static bool starts_with_where(const Token *tokens)
{
    return token_is(tokens, " where ") && tokens[1].kind != TOKEN_SYMBOL &&
           tokens[1].kind != TOKEN_END &&
           (tokens[1].kind != TOKEN_LOGIC || tokens[1].logic == FORMULA_NOT);
}

GArray *lexer_split(const char *text, GError **error)
{
    const char *at;
    if (!g_utf8_validate(text, -1, &at)) {
        syntax_error(error, text, at,
                     "this is not UTF-8; convert the formula, or write it in ASCII");
        return NULL;
    }
    g_autoptr(GArray) tokens = g_array_new(false, false, sizeof(Token));
    const char *end = text;
    for (at = skip_blanks(text, text); *at; at = skip_blanks(text, end)) {
        Token token = {.start = at};
        if (!read_token(text, &token, error))
            return NULL;
        if (*at == ';' && !*skip_blanks(text, at + 1))
            break;
        g_array_append_val(tokens, token);
        end = at + token.length;
    }
    g_array_append_vals(tokens, &(Token){TOKEN_END, .start = end}, 1);
    if (starts_with_where((Token *)tokens->data))
        g_array_remove_index(tokens, 0);
    return match_brackets(text, (Token *)tokens->data, error) ? g_steal_pointer(&tokens) : NULL;
}
