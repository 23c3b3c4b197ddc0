/* Guesses which predicates become conditional moves. A wrong guess costs only time. */
#pragma once

#include "frontend/libclang/syntax.h"

/* Whether the predicate at `test` is a lone clause that decides nothing but which cheap value a
 * `?:` gives or a local variable gets. */
bool selection_is_cheap(const Syntax *syntax, Node *test, const Predicate *predicate);
