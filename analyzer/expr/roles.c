#include "expr/roles.h"

#include <string.h>

/* Words that may stand after an operand, before one, and last. All are good names too. */
static const char infix_words[] = " is in like ilike glob regexp rlike match similar to between "
                                  "escape collate distinct from mod rem div overlaps contains ";
static const char prefix_words[] = " exists any all some date time timestamp interval sizeof abs "
                                   "symmetric distinct from to n e x b l u u8 ";
static const char postfix_words[] = " isnull notnull exists year month day hour minute second ";
static const char units[] =
    " ns us µs ms s sec min h hours days years mm cm m km ft g kg v mv a ma w kw hz khz mhz k c f "
    "pa kpa bar psi rpm mph knots deg db bytes kb mb gb % ";
static const char type_words[] = " char short int long unsigned signed float double bool _Bool * ";

bool role_ends_clause(const Lexeme *lexeme)
{
    return lexeme->kind == LEXEME_END || lexeme->kind == LEXEME_CLOSE ||
           (lexeme->kind == LEXEME_LOGIC && lexeme->op != EXPR_NOT);
}

/* Whether a logical operator, or else a comparison if that counts, stands directly within it. */
static bool holds_logic(const Lexeme *lexemes, uint32_t open, bool comparisons_count)
{
    for (uint32_t i = open + 1; i < lexemes[open].partner; i++) {
        ExprOperator op = lexemes[i].op;
        if (lexemes[i].kind == LEXEME_OPEN)
            i = lexemes[i].partner;
        else if (lexemes[i].kind == LEXEME_LOGIC ||
                 (comparisons_count && op >= EXPR_EQUAL && op <= EXPR_GREATER_EQUAL))
            return true;
    }
    return false;
}

bool role_is_member_arrow(const Lexeme *lexemes, uint32_t arrow)
{
    const Lexeme *before = &lexemes[arrow - 1];
    const Lexeme *after = &lexemes[arrow + 1];
    if (!lexeme_is(&lexemes[arrow], " -> ") || !lexeme_touches_next(&lexemes[arrow]) ||
        !lexeme_touches_next(before))
        return false;
    if (after->kind != LEXEME_WORD || lexeme_is_number(after))
        return after->kind == LEXEME_STRING;
    if (before->kind != LEXEME_CLOSE)
        return !lexeme_is_number(before);
    bool is_result = before->partner > 0 && lexemes[before->partner - 1].kind == LEXEME_WORD;
    return is_result || !holds_logic(lexemes, before->partner, true);
}

bool role_is_group(const Lexeme *lexemes, uint32_t open)
{
    uint32_t after = lexemes[open].partner + 1;
    return lexeme_is(&lexemes[open], " ( [ { ") && role_ends_clause(&lexemes[after]) &&
           !role_is_member_arrow(lexemes, after);
}

bool role_is_cast(const Lexeme *lexemes, uint32_t open, Notation notation)
{
    const Lexeme *last = &lexemes[lexemes[open].partner - 1];
    const Lexeme *next = last + 2;
    bool is_value = next->kind == LEXEME_WORD || next->kind == LEXEME_STRING;
    bool is_typedef = last->length > 2 && strncmp(last->start + last->length - 2, "_t", 2) == 0;
    if (notation == NOTATION_ACSL && (is_value || lexeme_is(next, " ! ~ ")))
        return true;
    return (is_typedef || lexeme_is(last, type_words)) &&
           (is_value || next->kind == LEXEME_OPEN || role_as_prefix(next, notation));
}

bool role_is_call(const Lexeme *lexemes, uint32_t open)
{
    const Lexeme *before = &lexemes[open - 1];
    if (before->kind == LEXEME_CLOSE)
        return lexeme_touches_next(before) && !holds_logic(lexemes, before->partner, false);
    return lexeme_touches_next(before) || lexeme_is(before, " exists any all some ") ||
           !holds_logic(lexemes, open, false);
}

static bool is_prefix_word(const Lexeme *word, Notation notation)
{
    const Lexeme *next = word + 1;
    /* The one-letter prefixes belong to strings, as in N'text'. */
    bool fits = word->length > 1 ? next->kind == LEXEME_WORD || next->kind == LEXEME_STRING
                                 : next->kind == LEXEME_STRING && lexeme_touches_next(word);
    if (notation == NOTATION_ACSL)
        return lexeme_is(word, " sizeof ") ? next->kind != LEXEME_OPEN
                                           : fits && lexeme_is(word, " l u u8 ");
    return fits && lexeme_is(word, prefix_words) &&
           (lexeme_is(word, " distinct ") || !lexeme_is(next, infix_words));
}

ExprOperator role_as_prefix(const Lexeme *lexeme, Notation notation)
{
    if (lexeme->kind == LEXEME_WORD)
        return lexeme_is(lexeme, " \\forall \\exists ") ? EXPR_QUANTIFIER
               : is_prefix_word(lexeme, notation)       ? EXPR_OPAQUE
                                                        : EXPR_NONE;
    /* A loose `&` is more likely the third of `&&&`. */
    if (lexeme->op == EXPR_BIT_AND)
        return notation == NOTATION_ACSL || lexeme_touches_next(lexeme) ? EXPR_BIT_AND : EXPR_NONE;
    if (lexeme->op == EXPR_NOT || lexeme_is(lexeme, " - + * ~ ++ -- "))
        return lexeme->op;
    return notation != NOTATION_ACSL && lexeme_is(lexeme, " : @ # . :: − ± √ ") ? EXPR_OPAQUE
                                                                                : EXPR_NONE;
}

ExprOperator role_as_postfix(const Lexeme *lexeme, Notation notation)
{
    if (lexeme->op == EXPR_ATTRIBUTE || lexeme_is(lexeme, " ++ -- ° "))
        return lexeme->op;
    /* As in `5 ms` or `50%`. */
    bool is_unit = (lexeme_is_number(lexeme - 1) || lexeme_is(lexeme - 1, " ° ")) &&
                   lexeme_is(lexeme, units) && role_ends_clause(lexeme + 1);
    return notation != NOTATION_ACSL && (is_unit || lexeme_is(lexeme, postfix_words)) ? EXPR_OPAQUE
                                                                                      : EXPR_NONE;
}

ExprOperator role_as_infix(const Lexeme *lexeme, Notation notation)
{
    if (notation == NOTATION_ACSL)
        return lexeme->op == EXPR_NOT || lexeme->op == EXPR_COMPLEMENT ? EXPR_NONE : lexeme->op;
    if (lexeme->kind == LEXEME_WORD)
        return !lexeme_is(lexeme, infix_words)  ? EXPR_NONE
               : lexeme_is(lexeme, " in ")      ? EXPR_IN
               : lexeme_is(lexeme, " between ") ? EXPR_BETWEEN
                                                : EXPR_OPAQUE;
    if (notation == NOTATION_CLAUSE && lexeme_is(lexeme, " ^ -> "))
        return *lexeme->start == '^' ? EXPR_BIT_XOR : EXPR_MEMBER;
    if (lexeme->op == EXPR_NOT || (lexeme->op == EXPR_COMMA && notation == NOTATION_FORMULA))
        return EXPR_NONE;
    /* SQL matches a pattern with `~`. */
    return lexeme->op == EXPR_COMPLEMENT ? EXPR_OPAQUE : lexeme->op;
}
