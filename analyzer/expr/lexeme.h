/* The words and symbols of a written expression. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    /* Logic as people write it in a specification, in a guard, in Ada or in SQL. */
    NOTATION_FORMULA,
    /* One clause of such a formula. Its `!`, `^` and `->` are C's. */
    NOTATION_CLAUSE,
    /* C, with ACSL's operators and its words that start with a backslash. */
    NOTATION_ACSL,
} Notation;

typedef enum {
    EXPR_NONE,
    /* The logical ones, from the loosest. */
    EXPR_IFF,
    EXPR_IMPLIES,
    EXPR_OR,
    EXPR_XOR,
    EXPR_AND,
    EXPR_NOT,
    EXPR_COMMA,
    /* \forall or \exists, with all up to its semicolon. */
    EXPR_QUANTIFIER,
    /* `a ? b : c` is QUESTION(a, COLON(b, c)). */
    EXPR_QUESTION,
    EXPR_COLON,
    EXPR_IN,
    /* Its right side is a range. */
    EXPR_BETWEEN,
    /* `..`, or the AND of BETWEEN. */
    EXPR_RANGE,
    EXPR_BIT_OR,
    EXPR_BIT_XOR,
    EXPR_BIT_AND,
    EXPR_EQUAL,
    EXPR_NOT_EQUAL,
    EXPR_LESS,
    EXPR_LESS_EQUAL,
    EXPR_GREATER,
    EXPR_GREATER_EQUAL,
    EXPR_SHIFT_LEFT,
    EXPR_SHIFT_RIGHT,
    EXPR_ADD,
    EXPR_SUBTRACT,
    EXPR_MULTIPLY,
    EXPR_DIVIDE,
    EXPR_REMAINDER,
    EXPR_COMPLEMENT,
    EXPR_CAST,
    EXPR_MEMBER,
    /* Ada's `'Last`. */
    EXPR_ATTRIBUTE,
    /* One that joins operands within a clause, and whose value logicov does not compute: LIKE. */
    EXPR_OPAQUE,
} ExprOperator;

typedef enum {
    /* A name or a number. */
    LEXEME_WORD,
    LEXEME_STRING,
    /* A logical operator, in any spelling. */
    LEXEME_LOGIC,
    LEXEME_SYMBOL,
    LEXEME_OPEN,
    LEXEME_CLOSE,
    /* A control character, or a quote that nothing closes. */
    LEXEME_BROKEN,
    LEXEME_END,
} LexemeKind;

typedef struct {
    LexemeKind kind;
    /* What it is between two operands or, for the few that cannot stand there, beside one. */
    ExprOperator op;
    const char *start;
    uint32_t length;
    /* The parser sets it to the index of a bracket's other one. SQL's CASE and END are brackets. */
    uint32_t partner;
} Lexeme;

/* Returns the lexemes of UTF-8 text, without its comments. They point into the text, and the last
 * is LEXEME_END. The caller frees the array. */
GArray *lexemes_split(const char *text, Notation notation);

/* Returns the lexemes from `first` to before `end` on one line. Each gap between them becomes
 * `gap`. The caller frees the text. */
char *lexemes_text(const Lexeme *first, const Lexeme *end, const char *gap);

/* Whether the lexeme is one of `words`, each of which has a space on both sides. Ignores case. */
bool lexeme_is(const Lexeme *lexeme, const char *words);

/* Returns the quote that would end the string that starts at `at`, or NULL if none starts there. */
const char *lexeme_closing_quote(const char *at);

static inline bool lexeme_touches_next(const Lexeme *lexeme)
{
    return lexeme->start + lexeme->length == lexeme[1].start;
}

static inline bool lexeme_is_number(const Lexeme *lexeme)
{
    return lexeme->kind == LEXEME_WORD &&
           (g_ascii_isdigit(*lexeme->start) || *lexeme->start == '.');
}
