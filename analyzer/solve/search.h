/* Finds values that a person would choose, on or next to boundaries, by evaluation alone. */
#pragma once

#include "solve/evaluate.h"

/* A Boolean term, and the value that it is to have. */
typedef struct {
    TermId term;
    bool truth;
} Goal;

/* Looks for `inputs` (as terms_evaluate takes them) under which every goal is defined and met,
 * starting from those given. The first goals are the ones whose boundaries matter most.
 * Failing proves nothing. */
bool search_inputs(const Terms *terms, const Goal *goals, size_t count, uint64_t *inputs);

/* Given inputs that meet the goals, such as a solver's, moves them to boundaries and small numbers
 * as far as the goals allow. Returns false, and changes nothing, if they do not meet them. */
bool search_tidy(const Terms *terms, const Goal *goals, size_t count, uint64_t *inputs);
