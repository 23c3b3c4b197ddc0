/* What a call calls, and whether it returns. */
#pragma once

#include "frontend/libclang/syntax.h"

/* Whether the function is declared so. */
bool function_never_returns(const Parse *parse, CXCursor function);

/* Whether evaluating the node always ends in a call that never returns. */
bool never_returns(const Syntax *syntax, Node *node);

/* Whether the node calls a function with one of these names. `names` ends with NULL. */
bool is_call_to(const Syntax *syntax, Node *node, const char *const *names);

/* Whether the node is a call of __builtin_constant_p. */
bool is_constancy_query(const Syntax *syntax, Node *node);

/* Whether it calls a built-in whose result follows from its arguments alone. */
bool call_only_computes(const Syntax *syntax, Node *call);
