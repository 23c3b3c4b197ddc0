/* Finds the pairs of vectors that meet RACC. Private to the engine. */
#pragma once

#include "logic/operator.h"
#include "logic/vector_set.h"

/* Takes the indexes of a pair, and returns whether to look for more pairs for that clause. */
typedef bool PairVisitor(void *data, uint32_t clause, uint32_t with_false, uint32_t with_true);

/* Visits the pairs whose results differ and which, of the clauses that both evaluated, differ in
 * just one. That clause determines in both. `results` has one for each vector. `wanted` says
 * which clauses to look for, and is cleared where the visitor wants no more. */
void pairs_visit(const Formula *formula, const VectorSet *vectors, const bool *results,
                 bool *wanted, PairVisitor *visit, void *data);

/* Whether two vectors agree on every clause from `first` on that both evaluated. */
bool vectors_agree_from(const char *one, const char *other, uint32_t first);
