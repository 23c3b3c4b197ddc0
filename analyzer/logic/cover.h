/* The exact search for the fewest vectors that meet a list of needs. Private to the engine. */
#pragma once

#include "logic/needs.h"

/* Replaces `tests`, which meet the needs, with fewer of `candidates` if it finds such a set.
 * Stops at `lower_bound`. Returns whether the tests are then proved minimal. */
bool cover_minimize(const Formula *formula, const Needs *needs, const VectorSet *candidates,
                    uint32_t lower_bound, VectorSet *tests);
