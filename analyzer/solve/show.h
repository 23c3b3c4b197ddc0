/* Puts the values that were found for a test into the user's words. Private to solve/. */
#pragma once

#include "model/problem.h"
#include "solve/inputs.h"

/* Returns a TestInput for each thing that the vector's clauses read, or NULL if there is none.
 * `inputs` is as terms_evaluate takes it. */
GArray *show_inputs(const Predicate *predicate, const Problem *problem, const char *vector,
                    const uint64_t *inputs, bool is_real);
