/* Tells the instrumenter where a predicate lies, and what its probes must mind. */
#pragma once

#include "frontend/predicates/describe.h"

/* Returns what the sites of one function have in common. */
PredicateSite site_of_function(const Syntax *syntax);

/* Completes a copy of the function's site. Returns why no probe can go there, or NULL.
 * The caller frees `site->nodes`. */
const char *site_locate(const Syntax *syntax, const Found *found, PredicateSite *site);
