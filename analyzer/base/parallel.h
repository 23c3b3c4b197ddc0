/* Independent pieces of work, spread over threads. */
#pragma once

#include <stddef.h>

/* Calls `work` once for each index below `count`, starting them in order, and returns when all
 * are done. `jobs` is the most at a time, or 0 for one per processor that this process may use. */
void parallel_for(size_t count, unsigned jobs, void (*work)(size_t index, void *data), void *data);
