/* __builtin_constant_p, whose answer is up to the compiler and which no test can change. */
#pragma once

#include "frontend/libclang/constants.h"

/* Marks as settled by the optimiser each expression that matters only where __builtin_constant_p
 * has found it constant, such as the second n of `__builtin_constant_p(n) && n < 8`. Call it before
 * anything asks what is constant. */
void constancy_mark_operands(const Syntax *syntax);

/* What the node gives in every run of this build, if it is a call of __builtin_constant_p and that
 * is certain. */
Constant constancy_answer(const Syntax *syntax, Node *node);
