/* What a formula makes of one vector, and which vectors it has. */
#pragma once

#include "logic/formula.h"
#include "logic/marks.h"
#include "logic/vector_set.h"

/* Whether the formula can be evaluated in just this way. The rest take only valid vectors. */
bool vector_is_valid(const Formula *formula, const char *vector);

bool vector_result(const Formula *formula, const char *vector);

/* Adds what the vector shows to `marks`, a byte of 1 << Mark for each clause. Returns the result.
 * A clause determines if it was evaluated and, for some values of the unevaluated clauses, flipping
 * it alone flips the result. */
bool vector_mark(const Formula *formula, const char *vector, uint8_t *marks);

/* Writes the vector that a full row of T and F runs as, with a NUL. Returns the result. */
bool vector_from_row(const Formula *formula, const char *row, char *vector);

/* Returns the full rows that run as `vector`, or NULL if there are more than `limit`. */
VectorSet *vector_rows(const char *vector, uint32_t limit);

/* Returns every vector of the formula, or NULL if there are more than `limit`. */
VectorSet *formula_vectors(const Formula *formula, uint32_t limit);
