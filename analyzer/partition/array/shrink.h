/* Makes a covering array smaller: takes a row out, mends the rest by local search, and repeats. */
#pragma once

#include "partition/array/tuples.h"

/* `rows` cover each tuple that is not `settled`, and still do afterwards. Stops at `fewest` rows,
 * or when the budget is spent. */
void shrink_rows(const Tuples *tuples, const uint8_t *settled, GArray *rows, size_t fewest,
                 uint64_t budget);
