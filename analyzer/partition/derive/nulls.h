/* Where a null pointer does harm in a function that tests for it, but not before each use. */
#pragma once

#include "partition/derive/operands.h"

/* Returns NULL if the function copes with that operand being null; "" if it may not, whatever the
 * other inputs are; and else the formula under which it may not. The caller frees it.
 *
 * `formulas` has what is known to hold where a clause is true, a case is taken or a loop is
 * entered, by their Construct. Any other test is taken to go both ways. */
char *nulls_find_misuse(const Operands *operands, const Operand *operand, GHashTable *formulas);
