/* Finds where each compiled token was written, by reading the user's files beside the
 * preprocessor's output. Line markers tell which #if groups were skipped. */
#pragma once

#include "frontend/tokens/compiled.h"

/* Sets the origin of all code, and the sites' line corrections. */
void origins_trace(Compiled *compiled);
