/* Gives predicates the proofs that hold in all their copies. */
#pragma once

#include "coverage/result/result.h"

/* Sets the `proofs` of each ResultPredicate, and marks those that were overruled. Fails if Z3 is
 * needed and cannot be loaded. `jobs` is as in parallel_for. */
bool predicates_prove(GArray *predicates, const Result *result, unsigned jobs, GError **error);
