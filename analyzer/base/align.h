/* Which elements of a sequence were in an earlier one, as diff finds them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define NO_MATCH UINT32_MAX

typedef struct {
    const uint64_t *hashes;
    uint32_t count;
} Sequence;

/* Returns, for each element of `now`, its index in `before` or NO_MATCH. The matches are a longest
 * common subsequence, unless the two differ in thousands of places; then only their equal ends are
 * matched. Among equally long ones it takes early matches, or late ones if `backwards`. The caller
 * frees the array. */
uint32_t *align(Sequence before, Sequence now, bool backwards);
