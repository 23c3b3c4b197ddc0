/* Finds the predicate that is sure to follow one result of another. A hit there proves that
 * result, which then needs no store of its own:
 *
 *     if (c < 0) return -1;
 *     if (c > 0) return 1;      either result shows that c < 0 was false
 */
#pragma once

#include "frontend/libclang/syntax.h"

/* Returns the root of a predicate that is reached only after `test` gave `result`, and that then
 * always gets its own result, with nothing in between that could crash, wait or be seen. Returns
 * NULL if there is none. All of `test` must have been evaluated for that result. */
Node *sequel_find(const Syntax *syntax, Node *test, bool result);
