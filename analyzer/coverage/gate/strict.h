/* What a strict gate refuses, beyond the figures. */
#pragma once

#include "coverage/result/result.h"

typedef struct {
    /* Borrowed from the result. */
    const char *file;
    uint32_t line;
    /* Ends with the mend. */
    char *message;
} StrictProblem;

/* Returns a StrictProblem for each finding that has no excuse, each predicate with infeasible
 * requirements of the result's criterion that have none, and each excuse that matches nothing or is
 * tied only to a line number. The caller frees the array, which clears its elements. */
GArray *strict_find(const Result *result);
