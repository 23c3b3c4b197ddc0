/* What to try to rule out where a predicate has too many vectors to go through. Private to solve/.
 */
#pragma once

#include "logic/formula.h"
#include "model/problem.h"

/* Returns a bounded list of patterns, the shortest first: each clause alone, each pair of clauses
 * that are related by their inputs, and all values of a small group of related clauses. */
GPtrArray *patterns_to_examine(const Formula *formula, const Problem *problem);
