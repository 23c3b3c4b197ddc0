/* What each byte of a predicate's hits means. A byte that is not 0 was hit. */
#pragma once

#include "logic/formula.h"

enum { DEFAULT_PATH_LIMIT = 4096, CLAUSE_LIMIT = 1000 };

/* Returns how many slots the formula needs, and whether it has more paths than `path_limit`. */
uint32_t slots_count(const Formula *formula, uint32_t path_limit, bool *wide);

/* Calls `visit` with the vector of each slot that was hit. Not for wide predicates. */
void slots_read_vectors(const Formula *formula, const uint8_t *hits,
                        void (*visit)(const char *vector, void *data), void *data);

/* For wide predicates: adds to `marks`, a byte of Mark bits per clause, and to `results`, where
 * bit 0 means that the result was false and bit 1 that it was true. */
void slots_read_marks(const Formula *formula, const uint8_t *hits, uint8_t *marks,
                      uint8_t *results);
