/* What a lexeme does where it stands. Private to the parser.
 *
 * A formula may be C, Ada, SQL or mathematics, so its words are operators only where no name could
 * stand, and brackets and arrows are told apart by their neighbours. Each function takes the array
 * of lexemes, whose brackets have their partners, and an index. */
#pragma once

#include "expr/lexeme.h"

/* Whether no clause can go on with it. */
bool role_ends_clause(const Lexeme *lexeme);

/* Whether the bracket groups part of the formula, as in `(a || b) && c`, and does not just begin a
 * clause, as in `(a + b) > c`. */
bool role_is_group(const Lexeme *lexemes, uint32_t open);

bool role_is_cast(const Lexeme *lexemes, uint32_t open, Notation notation);

/* `(a || b)(c || d)` and `a (b || c)` lack an operator, whereas `(*f)(x)` and `f (x)` are calls. */
bool role_is_call(const Lexeme *lexemes, uint32_t open);

/* `p->x` and `f(p)->x` name members, whereas `a -> b` and `(a && b)->c` are implications. */
bool role_is_member_arrow(const Lexeme *lexemes, uint32_t arrow);

/* Each returns the operator that the lexeme is before an operand, after one, or between two; or
 * EXPR_NONE. */
ExprOperator role_as_prefix(const Lexeme *lexeme, Notation notation);
ExprOperator role_as_postfix(const Lexeme *lexeme, Notation notation);
ExprOperator role_as_infix(const Lexeme *lexeme, Notation notation);
