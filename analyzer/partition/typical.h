/* Ordinary values for an input: round numbers, well away from those that it is compared with. */
#pragma once

#include "partition/space.h"

/* Fills `input->typical`. `thresholds` holds long doubles, and is sorted here. */
void typical_choose(const Space *space, Input *input, GArray *thresholds);
