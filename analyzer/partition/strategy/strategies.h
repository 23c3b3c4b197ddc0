/* The ways to combine blocks. Each adds the existing rows, and then those that they lack. */
#pragma once

#include "partition/design.h"

bool strategy_plan(Design *design, GError **error);
bool strategy_classes(Design *design, GError **error);
bool strategy_all(Design *design, GError **error);
/* At the design's strength. */
bool strategy_cover(Design *design, GError **error);
bool strategy_base(Design *design, GError **error);
bool strategy_multiple_base(Design *design, GError **error);
