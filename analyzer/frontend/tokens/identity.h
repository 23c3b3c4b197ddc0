/* The number under which a unit's hits are recorded. */
#pragma once

#include "frontend/tokens/compiled.h"

/* Returns the id of a unit whose predicates have been extracted. */
uint64_t identity_of(const Compiled *compiled);
