/* Splits a written formula into tokens. Private to the parser. */
#pragma once

#include "logic/formula.h"

typedef enum {
    /* A name, a number or a placeholder. */
    TOKEN_WORD,
    TOKEN_STRING,
    /* Any operator that is not logical, such as <= or +. */
    TOKEN_SYMBOL,
    /* `!` or a binary logical operator, in any spelling. */
    TOKEN_LOGIC,
    TOKEN_OPEN,
    TOKEN_CLOSE,
    TOKEN_END,
} TokenKind;

typedef struct {
    TokenKind kind;
    /* For TOKEN_LOGIC. */
    FormulaKind logic;
    const char *start;
    size_t length;
    /* For a bracket, the other one's index. SQL's CASE and END count as brackets. */
    uint32_t partner;
} Token;

/* Returns the tokens, which point into `text` and end with TOKEN_END, or NULL on an error. */
GArray *lexer_split(const char *text, GError **error);

/* Whether the token is one of `words`, each of which has a space on both sides. Ignores case. */
bool token_is(const Token *token, const char *words);

/* Sets an error that shows the line of `text` with a caret under `place`. Returns false. */
bool syntax_error(GError **error, const char *text, const char *place, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
