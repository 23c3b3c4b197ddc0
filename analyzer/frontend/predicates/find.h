/* Finds the predicates of one function. */
#pragma once

#include "frontend/predicates/describe.h"

/* Returns an array of Found, which the caller frees. Flags each token that might have decided
 * something as explained, where the tree accounts for it. Lists as unmeasured the predicates that
 * run in operands that are unevaluated as a rule. */
GArray *find_predicates(const Syntax *syntax);
