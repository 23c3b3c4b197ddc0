/* The code that a result has no figures for, and what the user asked for that is not there. */
#pragma once

#include "coverage/assemble.h"
#include "coverage/inventory.h"

/* Fills in `unmeasured` and `not_built`. */
void left_out_list(Result *result, const Assembly *assembly, const Inventory *inventory);

/* Fails if a path, a line, a function or an included glob matches nothing. */
bool left_out_check_selection(const Result *result, const Selection *selection,
                              const Inventory *inventory, GError **error);
