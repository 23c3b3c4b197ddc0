/* Guesses which predicates a compiler turns into conditional moves. A wrong guess costs only time.
 */
#pragma once

#include "frontend/describe.h"

/* Whether the predicate is a lone clause that decides nothing but which cheap value a `?:` gives
 * or a local variable gets. */
bool selection_is_cheap(const Syntax *syntax, const Found *found);
