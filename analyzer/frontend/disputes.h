/* Types and constants on which the compiler, mostly GCC, disagrees with libclang. */
#pragma once

#include "frontend/syntax.h"

bool disputes_in_function(const Syntax *syntax);

/* Whether the node is a _Generic of which the compiler may choose another arm. */
bool disputes_generic_arm(const Syntax *syntax, Node *node);
