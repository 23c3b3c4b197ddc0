/* Clang and tcc expand macros in pragmas when they compile, and not when they only preprocess. The
 * text with probes has lost its definitions, so each such pragma gets back those that it needs:
 *
 *     #pragma pack(N)   =>   #define N 1
 *                            #pragma pack(N)
 *                            #undef N
 */
#pragma once

#include "instrument/edits.h"

/* `text` is what the compiler printed for `-E -dD`, and ends with a 0. */
void pragma_macros_add(Edits *edits, const char *text);
