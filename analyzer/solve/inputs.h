/* Values that make a predicate run as a given vector. */
#pragma once

#include "model/unit.h"
#include "solve/cache.h"

typedef struct {
    char *name;
    /* A C literal; or, where no value can be set, a condition that goes on from the name and
     * starts with "is " or "returns ". */
    char *value;
    bool is_condition;
} TestInput;

/* Returns an array of TestInput, in the order in which they are read, or NULL if none were found.
 * They have been rechecked. `is_real` is as in prove_predicate, and `cache` may be
 * NULL. The caller unrefs the array. */
GArray *inputs_find(const Predicate *predicate, const char *vector, bool is_real, Cache *cache);

/* Returns "age = 12, is_open(f) returns 0", or "" for NULL. The caller frees it. */
char *inputs_text(const GArray *inputs);
