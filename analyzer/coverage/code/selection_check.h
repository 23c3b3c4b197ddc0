/* What the user asked for that is not there. */
#pragma once

#include "coverage/code/inventory.h"

/* Fails if a path, a line, a function or an included glob matches nothing. */
bool selection_check(const Result *result, const Selection *selection, const Inventory *inventory,
                     GError **error);
