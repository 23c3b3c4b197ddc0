/* Finding the project's excuses, and the code that each of them matches. */
#pragma once

#include "coverage/code/inventory.h"

/* Gives the result's predicates and unmeasured code their excuses, and lists those that bear on
 * what is judged. Fails on an excuse that is badly written, in a file that is judged. */
bool excusing_apply(Result *result, const Selection *selection, const Inventory *inventory,
                    GError **error);
