/* Keeps of the functions' contracts only what tests can be built with. */
#pragma once

#include "generate/run/workshop.h"

/* Takes out of the annotations of `functions`, which are Symbols, each clause that is outside the
 * subset or does not compile, and appends a sentence on it to `notes`. */
void vet_contracts(Workshop *workshop, const GPtrArray *functions, GPtrArray *notes);
