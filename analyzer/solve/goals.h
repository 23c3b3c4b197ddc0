/* What a vector asks of a problem's terms, and the quick ways to meet that. Private to solve/. */
#pragma once

#include "model/problem.h"
#include "solve/search.h"
#include "solve/solver.h"

static inline TermId problem_clause(const Problem *problem, size_t index)
{
    return g_array_index(problem->clauses, TermId, index);
}

static inline const Fact *problem_fact(const Problem *problem, size_t index)
{
    return &g_array_index(problem->facts, Fact, index);
}

void goals_add(GArray *goals, TermId term, bool truth);
/* Adds a Goal for each T and F of the vector or pattern. */
void goals_add_vector(GArray *goals, const Problem *problem, const char *vector);
/* Adds that no input is a NaN, which keeps a search among the real numbers. */
void goals_add_real(GArray *goals, Terms *terms);

bool goals_hold(const Terms *terms, const GArray *goals, const uint64_t *inputs, Reading reading);

/* Searches from a few starting points, and fills `inputs` if the goals can hold. */
bool goals_search(const Terms *terms, const GArray *goals, uint64_t *inputs, Reading reading);

/* Asserts each goal. This may add terms. */
void goals_assert(Solver *solver, Terms *terms, const GArray *goals, Reading reading);
