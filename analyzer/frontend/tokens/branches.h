/* Which branches of #if the compiler took. */
#pragma once

#include "frontend/tokens/compiled.h"

/* Fills in the `skipped` branches of the unit's files, and its `system_macros`. The origins of the
 * code must have been traced. */
void branches_record(const Compiled *compiled);
