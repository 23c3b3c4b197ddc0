/* Decides goals that only compare one cell with constants. Private to the finder.
 *
 * Such goals have one outcome between two constants, so it is enough to try each constant and
 * its neighbours. Most models then need no solver. */
#pragma once

#include "solve/search.h"
#include "solve/solver.h"

/* `terms` holds the cells, and then only what the goals need. Sets the one cell, if it is not
 * right already. Goals of any other kind give ANSWER_UNKNOWN. */
Answer sweep_cell(const Terms *terms, size_t cell_count, const GArray *goals, uint64_t *cells);
