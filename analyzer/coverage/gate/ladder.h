/* A predicate's missing tests in the order that gains soonest, with what each first few gain. */
#pragma once

#include "coverage/result/plan.h"

typedef struct {
    Plan *plan;
    /* For each count from 0 to `plan->count`, how many requirements the first so many meet, at
     * least. */
    uint64_t *gains;
} Ladder;

/* The caller frees the ladder. */
Ladder *ladder_new(const ResultPredicate *predicate, const Observation *observed,
                   Criterion criterion);
void ladder_free(Ladder *ladder);

/* The requirements that would still be unmet, had `observed` been seen. */
uint64_t ladder_missing(const ResultPredicate *predicate, const Observation *observed,
                        Criterion criterion);
