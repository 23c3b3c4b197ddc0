/* Types and constants on which the compiler, mostly GCC, disagrees with libclang. */
#pragma once

#include "frontend/syntax.h"

bool disputes_in_function(const Syntax *syntax);
