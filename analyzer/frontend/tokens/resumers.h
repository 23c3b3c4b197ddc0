/* The functions that return twice, as setjmp does. */
#pragma once

#include "frontend/tokens/compiled.h"

/* Flags the name in each call of one with CODE_RESUMES. */
void resumers_flag(Compiled *compiled);
