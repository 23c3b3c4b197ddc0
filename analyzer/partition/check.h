/* Checks a space before tests are designed for it. */
#pragma once

#include "partition/design.h"

/* Fails, with a witness for each flaw, if some written blocks overlap or leave a gap, or if no
 * test is valid. Sets the design's `valid_cells`. */
bool design_check(Design *design, GError **error);
