/* Proves what can be proved of whole units, on all processors, and only once for given content. */
#pragma once

#include "model/unit.h"
#include "solve/cache.h"
#include "solve/proofs.h"

/* Returns, for each of `units`, a GPtrArray with the Proofs or NULL of each predicate. A NULL
 * unit gets an empty one. Returns NULL if Z3 is needed and cannot be loaded. `jobs` is as in
 * parallel_for, and `cache` may be NULL. */
GPtrArray *units_prove(const GPtrArray *units, Cache *cache, unsigned jobs, GError **error);
