/* Lets a loop run without its probes once they have nothing left to record. */
#pragma once

#include "instrument/edits.h"
#include "model/unit.h"

/* `hits` is a C expression for the unit's hits, and `text` the one that the edits are for. */
void loop_copies_add(Edits *edits, const char *text, const Unit *unit, const Sites *sites,
                     const char *hits);
