/* Notes of version 1, whose problems were made whatever the compiler, options and pragmas. */
#pragma once

#include "model/unit.h"

/* Drops the problems of such a unit that today's front end would not have made, and says why in
 * `withheld`. Leaves a newer unit as it is. `root` is the project's. */
void old_notes_check(Unit *unit, const char *root);
