/* The one solver that all groups share, since each costs megabytes. Private to the finder. */
#pragma once

#include "solve/search.h"
#include "solve/solver.h"

typedef struct {
    /* Both are NULL until they are needed. */
    Terms *terms;
    Solver *solver;
} Prover;

void prover_clear(Prover *prover);

/* Sets the cells, which are the terms below `cell_count`, if the goals can be met. */
Answer prover_check(Prover *prover, const Terms *terms, size_t cell_count, const GArray *goals,
                    uint64_t *cells);
