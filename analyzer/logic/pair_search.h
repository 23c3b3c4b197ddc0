/* The exact search for the fewest vectors that complete RACC. Private to the engine. */
#pragma once

#include "logic/census.h"

typedef struct {
    const Formula *formula;
    /* May be NULL. */
    const VectorSet *seen;
    /* For each clause, the points that it must reach, or 0 if it needs no more. */
    const uint8_t *goals;
    /* How many clauses the seen vectors already pair. */
    uint32_t paired_count;
} PairGoals;

/* Pairs for different clauses never form a cycle: the others all keep the value of the leftmost
 * clause in it. So k pairs take k + 1 vectors, and this is how many of them must be new. */
uint32_t pair_search_lower_bound(const PairGoals *goals);

/* Replaces `tests`, which reach the goals, with fewer of `candidates` if it finds such a set.
 * Stops at `lower_bound`. Returns whether the tests are then proved minimal. */
bool pair_search_minimize(const PairGoals *goals, const VectorSet *candidates, uint32_t lower_bound,
                          VectorSet *tests);
