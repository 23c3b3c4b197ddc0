/* Filling in an Observation, from hits or from vectors. */
#pragma once

#include "coverage/result/result.h"

/* Starts an observation in which nothing has run. */
void observation_init(Observation *observation, const ResultPredicate *predicate);
void observation_copy(Observation *copy, const Observation *observation);
void observation_clear(Observation *observation);
/* `unit_hits` are those of the copy's whole unit. */
void observation_add_hits(Observation *observation, const PredicateCopy *copy,
                          const uint8_t *unit_hits);
void observation_add_vector(Observation *observation, const Formula *formula, const char *vector);

static inline bool observation_is_empty(const Observation *observation)
{
    return observation->vectors.count == 0 && observation->results == 0;
}

/* Returns the vector's index among those observed, or -1. */
int64_t observation_find(const Observation *observation, const char *vector);
