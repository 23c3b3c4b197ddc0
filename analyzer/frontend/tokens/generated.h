/* C that Bison, Flex or an amalgamation made from other files of the project. */
#pragma once

#include "frontend/tokens/compiled.h"

/* Where #line leads to a file of the project that does hold the code, adds that file to the unit,
 * and moves the predicates, functions and skipped branches there. Marks the predicates of the
 * generator's own skeleton. */
void generated_follow_lines(const Compiled *compiled);
