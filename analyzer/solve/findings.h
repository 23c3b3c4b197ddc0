/* The likely bugs that proofs show. Private to solve/. */
#pragma once

#include "model/problem.h"
#include "model/unit.h"
#include "solve/proofs.h"

/* Adds findings to the proofs of a predicate that can be reached. `has_facts` says for each reason
 * whether it rests on a fact. `vectors` are all the predicate's, or NULL if they are too many. */
void findings_add(Proofs *proofs, const bool *has_facts, const Predicate *predicate,
                  const Problem *problem, const VectorSet *vectors);
