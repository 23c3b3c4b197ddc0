/* What a vector asks of a problem's terms, and the quick ways to meet that. Private to solve/. */
#pragma once

#include "model/problem.h"
#include "solve/search.h"
#include "solve/solver.h"

void goals_add(GArray *goals, TermId term, bool truth);
/* Adds a Goal for each T and F of the vector or pattern. */
void goals_add_vector(GArray *goals, const Problem *problem, const char *vector);
/* Adds that no input is a NaN, which keeps a search among the real numbers. */
void goals_add_real(GArray *goals, Terms *terms);

bool goals_hold(const Terms *terms, const GArray *goals, const uint64_t *inputs, Reading reading);

/* Whether evaluation in doubles is sure to give what the real numbers would: it computes with
 * nothing but small whole numbers. */
bool goals_round_nothing(const Terms *terms, const uint64_t *inputs);

/* Searches from a few starting points, and fills `inputs` if the goals can hold. */
bool goals_search(const Terms *terms, const GArray *goals, uint64_t *inputs, Reading reading);

/* Tries every value of the inputs, if they have at most `most_bits` together, and else gives
 * ANSWER_UNKNOWN. Fills `inputs` if the goals can hold. */
Answer goals_exhaust(const Terms *terms, const GArray *goals, uint64_t *inputs, Reading reading,
                     unsigned most_bits);
/* The first is quicker than starting Z3. The second is for when Z3 gives up, as on a division. */
enum { EXHAUST_QUICK_BITS = 8, EXHAUST_LAST_BITS = 16 };

/* Asserts each goal. This may add terms. */
void goals_assert(Solver *solver, Terms *terms, const GArray *goals, Reading reading);
