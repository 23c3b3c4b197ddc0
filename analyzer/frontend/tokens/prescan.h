/* What the tokens alone tell, before libclang sees them. */
#pragma once

#include "frontend/tokens/written.h"

/* Counts `switch` statements, and flags the code that may decide, that is not evaluated, that
 * returns twice, or whose form OpenMP fixes. Brackets must be paired and origins traced. */
void prescan_code(Compiled *compiled);

/* In any of its spellings. */
bool prescan_is_typeof(const Token *token);

/* Whether a declaration's initialiser holds one of Clang's blocks, whose code runs later. */
bool prescan_holds_block(const Compiled *compiled, Extent extent);
