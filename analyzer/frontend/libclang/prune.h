/* Spares libclang the functions of system headers that the user's code never names. They are most
 * of a small file's text, and megabytes where <immintrin.h> is included. */
#pragma once

#include "frontend/tokens/compiled.h"

/* Overwrites them with spaces in the text that libclang will parse. */
void prune_system_functions(const Compiled *compiled, GString *text);
