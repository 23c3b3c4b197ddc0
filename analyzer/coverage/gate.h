/* Deciding whether a result is good enough. */
#pragma once

#include "coverage/verdict.h"

typedef struct {
    GArray *thresholds; /* Threshold */
    /* 1 << Doubt for each that the user allows. */
    unsigned allowed;
} Gate;

/* Fails if there is nothing to judge: no data, or no file. The verdict borrows from the gate and
 * the result. The caller frees it. */
Verdict *gate_judge(const Gate *gate, const Result *result, GError **error);
