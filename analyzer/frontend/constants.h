/* Which leaves of a predicate are no clauses: constants, and calls that never return. */
#pragma once

#include "frontend/syntax.h"

/* Whether the node is a constant expression, and if so whether it is 0, 1 or something else. */
typedef enum { NOT_CONSTANT, CONSTANT_ZERO, CONSTANT_ONE, CONSTANT_OTHER } Constant;
Constant constant_value(const Syntax *syntax, Node *node);

/* Whether it names no variable and has no effect, so that libclang's value for it is right. */
bool is_fixed(const Syntax *syntax, Node *node);

/* Whether its value is settled at compile time, though perhaps only by the optimiser, as that of
 * __builtin_constant_p is. */
bool constant_at_compile_time(const Syntax *syntax, Node *node);

/* Whether evaluating the node always ends in a call that never returns. */
bool never_returns(const Syntax *syntax, Node *node);

/* Whether the node calls a function with one of these names. `names` ends with NULL. */
bool is_call_to(const Syntax *syntax, Node *node, const char *const *names);
