/* The likely bugs that proofs show. Private to solve/. */
#pragma once

#include "model/problem.h"
#include "model/unit.h"
#include "solve/proofs.h"

/* Adds findings to the proofs of a predicate that can be reached. `facts_used` has for each reason
 * a bool for each fact: whether it rests on that. `vectors` are all the predicate's, or NULL if
 * they are too many. Unless it `is_c`, it is a written formula, which has no macros. */
void findings_add(Proofs *proofs, const GPtrArray *facts_used, const Predicate *predicate,
                  const Problem *problem, const VectorSet *vectors, bool is_c);
