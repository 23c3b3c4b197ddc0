/* Decides whether Boolean terms can hold together, with Z3.
 *
 * Answers and models depend only on the calls made to one solver, and never on time. A solver is
 * for one thread at a time, and costs about 1 ms, so try solve/search.h first. */
#pragma once

#include "solve/evaluate.h"

typedef struct Solver Solver;

typedef enum { ANSWER_UNKNOWN, ANSWER_POSSIBLE, ANSWER_IMPOSSIBLE } Answer;

typedef enum {
    FLOATS_IEEE,
    /* Float terms stand for real numbers, and their constants for decimals of 15 digits. */
    FLOATS_REAL,
} Floats;

/* Z3's units of work for one check. This many take some tens of milliseconds. */
enum { SOLVER_USUAL_BUDGET = 200000 };

/* Fails if Z3 cannot be loaded. */
bool solver_load(GError **error);

/* `terms` must outlive the solver, and may grow. Without Z3, every answer is ANSWER_UNKNOWN. */
Solver *solver_new(const Terms *terms, Floats floats, uint32_t budget);
void solver_free(Solver *solver);

void solver_assert(Solver *solver, TermId truth, Reading reading);
/* A pop takes back what was asserted since its push. */
void solver_push(Solver *solver);
void solver_pop(Solver *solver);

/* If the assertions can hold and `inputs` is not NULL, writes there the bits of each input that
 * was ever asserted on, by TermId. It has terms_count() elements, as terms_evaluate takes. */
Answer solver_check(Solver *solver, uint64_t *inputs);
