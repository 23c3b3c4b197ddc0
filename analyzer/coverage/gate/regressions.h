/* The requirements that one predicate met before, and that are now unmet. */
#pragma once

#include "coverage/gate/baseline.h"
#include "coverage/result/verdict.h"

/* Returns how many there would be, had `observed` been seen. Appends each as a Regression to
 * `found`, unless that is NULL. `earlier` must have as many clauses as the predicate. */
uint64_t regressions_find(const ResultPredicate *predicate, const Observation *observed,
                          const BaselinePredicate *earlier, Criterion criterion, GArray *found);

/* Appends to `steps` (GateStep) few tests that mend them, and adds those to `observed`. The
 * baseline's own vectors come first, since some test gave them. */
void regressions_mend(const ResultPredicate *predicate, Observation *observed,
                      const BaselinePredicate *earlier, Criterion criterion, GArray *steps);
