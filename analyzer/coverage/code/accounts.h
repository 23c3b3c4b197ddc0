/* The state of every C file under the root, whether or not a build read it. */
#pragma once

#include "coverage/code/inventory.h"

/* Fills in the result's `accounts`, for the paths that were asked for. It needs a store. */
void accounts_list(Result *result, const Selection *selection, const Inventory *inventory);
