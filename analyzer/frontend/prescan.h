/* What the tokens alone tell, before libclang sees them. */
#pragma once

#include "frontend/compiled.h"

/* Pairs brackets, counts `switch` statements, and flags the code that may decide, that is not
 * evaluated, or whose form OpenMP fixes. Fails if brackets nest too deeply. */
bool prescan_code(Compiled *compiled, GError **error);
