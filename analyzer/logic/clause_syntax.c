#include "logic/clause_syntax.h"

#include <string.h>

/* Words that may stand after an operand, before one, and last. All are good names too. */
static const char infix_words[] = " is in like ilike glob regexp rlike match similar to between "
                                  "escape collate distinct from mod div overlaps contains ";
static const char prefix_words[] = " exists any all some date time timestamp interval sizeof "
                                   "symmetric distinct from to n e x b l u u8 ";
static const char postfix_words[] = " isnull notnull exists year month day hour minute second ";
static const char units[] =
    " ns us µs ms s sec min h hours days years mm cm m km ft g kg v mv a ma w kw hz khz mhz k c f "
    "pa kpa bar psi rpm mph knots deg db bytes kb mb gb ";
static const char prefix_symbols[] = " - + * & ~ ++ -- : @ # . :: − ";
static const char postfix_symbols[] = " ++ -- ° ";
static const char type_words[] = " char short int long unsigned signed float double bool _Bool * ";

typedef struct {
    const char *text;
    const Token *tokens;
    uint32_t at;
    bool wants_operand;
    /* The next AND is part of the clause. */
    bool in_between;
    /* The `?` of a conditional, or NULL. */
    const Token *question;
} Scan;

static bool is_binary_logic(const Token *token)
{
    return token->kind == TOKEN_LOGIC && token->logic != FORMULA_NOT;
}

static bool ends_clause(const Token *token)
{
    return token->kind == TOKEN_END || token->kind == TOKEN_CLOSE || is_binary_logic(token);
}

static bool touches_next(const Token *token)
{
    return token->start + token->length == token[1].start;
}

/* Whether a logical operator, or one of `symbols`, stands directly within the bracket. */
static bool holds_logic(const Token *tokens, uint32_t open, const char *symbols)
{
    for (uint32_t i = open + 1; i < tokens[open].partner; i++) {
        if (tokens[i].kind == TOKEN_OPEN)
            i = tokens[i].partner;
        else if (tokens[i].kind == TOKEN_LOGIC || token_is(&tokens[i], symbols))
            return true;
    }
    return false;
}

/* `p->x` and `f(p)->x` name members, whereas `a -> b` and `(a && b)->c` are implications. */
static bool is_member_arrow(const Token *tokens, uint32_t arrow)
{
    const Token *before = &tokens[arrow - 1];
    const Token *after = &tokens[arrow + 1];
    if (!token_is(&tokens[arrow], " -> ") || !touches_next(&tokens[arrow]))
        return false;
    if (token_is(after, " > ") || (after->kind == TOKEN_STRING && touches_next(before)))
        return true;
    if (!touches_next(before) || after->kind != TOKEN_WORD || g_ascii_isdigit(*after->start))
        return false;
    if (before->kind != TOKEN_CLOSE)
        return !g_ascii_isdigit(*before->start);
    bool is_result = before->partner > 0 && tokens[before->partner - 1].kind == TOKEN_WORD;
    return is_result || !holds_logic(tokens, before->partner, " < > <= >= = == != <> ");
}

bool clause_syntax_is_group(const Token *tokens, uint32_t open)
{
    if (tokens[open].kind != TOKEN_OPEN || !token_is(&tokens[open], " ( [ { "))
        return false;
    uint32_t after = tokens[open].partner + 1;
    return ends_clause(&tokens[after]) && !is_member_arrow(tokens, after);
}

static bool is_cast(const Token *tokens, uint32_t open)
{
    const Token *last = &tokens[tokens[open].partner - 1];
    bool is_typedef = last->length > 2 && strncmp(last->start + last->length - 2, "_t", 2) == 0;
    return (is_typedef || token_is(last, type_words)) && !ends_clause(last + 2);
}

static bool fail_for_operand(const Scan *scan, bool is_first, GError **error)
{
    const Token *token = &scan->tokens[scan->at];
    const char *wanted = is_first ? "a clause" : "an operand";
    if (token->kind != TOKEN_END) {
        return syntax_error(error, scan->text, token->start, "expected %s before '%.*s'", wanted,
                            (int)token->length, token->start);
    }
    if (scan->at == 0)
        return syntax_error(error, scan->text, token->start, "the formula is empty; try 'a && b'");
    return syntax_error(error, scan->text, token->start, "expected %s after '%.*s'", wanted,
                        (int)token[-1].length, token[-1].start);
}

static bool scan_operand(Scan *scan)
{
    const Token *token = &scan->tokens[scan->at];
    if (ends_clause(token))
        return false;
    if (token->kind == TOKEN_OPEN) {
        scan->wants_operand = is_cast(scan->tokens, scan->at);
        scan->at = token->partner;
    } else if (token->kind == TOKEN_SYMBOL) {
        /* `?` is SQL's placeholder, and so a value. */
        scan->wants_operand =
            token_is(token, prefix_symbols) && (*token->start != '&' || touches_next(token));
        bool is_value = *token->start == '?' || token_is(token, " ∞ ∅ ");
        return scan->wants_operand || is_value;
    } else if (token->kind != TOKEN_LOGIC) {
        /* The one-letter prefixes belong to strings, as in N'text'. */
        bool fits = token->length > 1 ? token[1].kind == TOKEN_WORD || token[1].kind == TOKEN_STRING
                                      : token[1].kind == TOKEN_STRING && touches_next(token);
        scan->wants_operand = fits && token_is(token, prefix_words) &&
                              (token_is(token, " distinct ") || !token_is(&token[1], infix_words));
    }
    return true;
}

/* A number and its unit, as in `5 ms` or `50%`. */
static bool is_unit(const Token *token)
{
    return (g_ascii_isdigit(*token[-1].start) || token_is(&token[-1], " ° ")) &&
           ((token_is(token, units) && ends_clause(&token[1])) ||
            (*token->start == '%' && ends_clause(&token[1])));
}

/* `(a || b)(c || d)` and `a (b || c)` lack an operator, whereas `(*f)(x)` and `f (x)` are calls. */
static bool is_call(const Token *tokens, uint32_t open)
{
    const Token *before = &tokens[open - 1];
    if (before->kind == TOKEN_CLOSE)
        return touches_next(before) && !holds_logic(tokens, before->partner, " ");
    return touches_next(before) || token_is(before, " exists any all some ") ||
           !holds_logic(tokens, open, " ");
}

static bool scan_operator(Scan *scan)
{
    const Token *token = &scan->tokens[scan->at];
    scan->wants_operand = true;
    if (token->kind == TOKEN_OPEN) {
        scan->wants_operand = false;
        if (*token->start == '(' && !is_call(scan->tokens, scan->at))
            return false;
        scan->at = token->partner;
    } else if (token->kind == TOKEN_LOGIC) {
        scan->wants_operand = false;
        return token_is(token, " not ") && token_is(&token[1], infix_words);
    } else if (token_is(token, infix_words)) {
        scan->in_between |= token_is(token, " between ");
    } else if (token_is(token, postfix_words) || token_is(token, postfix_symbols) ||
               is_unit(token)) {
        scan->wants_operand = false;
    } else {
        scan->question = *token->start == '?' ? token : scan->question;
        return token->kind == TOKEN_SYMBOL && !token_is(token, " , ; ");
    }
    return true;
}

static bool fail_for_operator(const Scan *scan, GError **error)
{
    const Token *token = &scan->tokens[scan->at];
    return syntax_error(
        error, scan->text, token->start, "expected an operator such as && or || %s '%.*s'%s",
        token->kind == TOKEN_SYMBOL ? "in place of" : "before", (int)token->length, token->start,
        token->kind == TOKEN_WORD && token[-1].kind == TOKEN_WORD
            ? "; put a clause of several words in quotes"
            : "");
}

/* `?:` binds more loosely than `&&`, so it is one clause only if it has its brackets to itself. */
static bool check_conditional(const Scan *scan, uint32_t first, GError **error)
{
    bool is_alone = (first == 0 || scan->tokens[first - 1].kind != TOKEN_LOGIC) &&
                    scan->tokens[scan->at].kind != TOKEN_LOGIC;
    return !scan->question || is_alone ||
           syntax_error(error, scan->text, scan->question->start,
                        "?: is not a logical operator; put it in parentheses as one clause, or "
                        "write (c && x) || (!c && y)");
}

bool clause_syntax_scan(const char *text, const Token *tokens, uint32_t first, uint32_t *end,
                        GError **error)
{
    Scan scan = {.text = text, .tokens = tokens, .at = first, .wants_operand = true};
    for (;; scan.at++) {
        const Token *token = &tokens[scan.at];
        if (scan.wants_operand) {
            if (!scan_operand(&scan))
                return fail_for_operand(&scan, scan.at == first, error);
        } else if (scan.in_between && token_is(token, " and ")) {
            scan.in_between = false;
            scan.wants_operand = true;
        } else if (is_member_arrow(tokens, scan.at)) {
            scan.at += token_is(&token[1], " > ");
            scan.wants_operand = true;
        } else if (ends_clause(token)) {
            break;
        } else if (!scan_operator(&scan)) {
            return fail_for_operator(&scan, error);
        }
    }
    *end = scan.at;
    if (scan.in_between)
        return syntax_error(error, text, tokens[scan.at].start, "expected the AND of BETWEEN");
    return check_conditional(&scan, first, error);
}

const char *clause_syntax_doubt(const Token *tokens, uint32_t first, uint32_t end)
{
    const Token *clause = &tokens[first];
    if (end - first == 3 && token_is(&clause[1], " -> ") && clause[0].length == 1 &&
        clause[2].length == 1)
        return "for an implication, put spaces around ->";
    for (uint32_t i = first; i < end; i++) {
        if (tokens[i].kind == TOKEN_OPEN)
            i = tokens[i].partner;
        else if (token_is(&tokens[i], i == first ? " ~ " : " & | "))
            return "& | and ~ work on bits, and the logical operators are && || and !";
    }
    return NULL;
}

char *clause_syntax_key(const Token *tokens, uint32_t first, uint32_t end)
{
    GString *key = g_string_new(NULL);
    for (const Token *token = &tokens[first]; token < &tokens[end]; token++) {
        bool is_keyword =
            end - first > 1 && token_is(token, " is in like between and not null true false ");
        for (size_t i = 0; i < token->length; i++)
            g_string_append_c(key, is_keyword ? g_ascii_tolower(token->start[i]) : token->start[i]);
        g_string_append_c(key, ' ');
    }
    return g_string_free(key, false);
}
