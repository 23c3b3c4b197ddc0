/* The code that a result has no figures for. */
#pragma once

#include "coverage/assemble.h"
#include "coverage/inventory.h"

/* Fills in `unmeasured` and `not_built`. */
void left_out_list(Result *result, const Assembly *assembly, const Inventory *inventory);
