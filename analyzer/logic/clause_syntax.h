/* Finds where a written clause ends. Private to the parser.
 *
 * A clause may be C, SQL or mathematics, so this checks only that operands and operators take
 * turns: enough to catch a missing operand or a missing `&&`. */
#pragma once

#include "logic/lexer.h"

/* Whether the bracket at `open` groups part of the formula, as in `(a || b) && c`, and does not
 * just begin a clause, as in `(a + b) > c`. */
bool clause_syntax_is_group(const Token *tokens, uint32_t open);

/* Sets `end` to the token after the clause that starts at `first`. */
bool clause_syntax_scan(const char *text, const Token *tokens, uint32_t first, uint32_t *end,
                        GError **error);

/* Returns what the clause's writer may have meant otherwise, or NULL. */
const char *clause_syntax_doubt(const Token *tokens, uint32_t first, uint32_t end);

/* Returns what equal clauses share, whatever their spacing. The caller frees it. */
char *clause_syntax_key(const Token *tokens, uint32_t first, uint32_t end);
