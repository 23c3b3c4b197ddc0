/* `a + b > 2.5` as `a + b > 2`: the same for whole numbers, with an edge that they can be on, and
 * far easier for the solver. */
#pragma once

#include "model/term.h"

/* Rewrites each comparison of an integer with a float constant in a Boolean term. */
TermId compare_as_whole(Terms *terms, TermId id);
