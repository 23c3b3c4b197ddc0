/* C expressions as a model's formulas, which compute in 64 bits: what wraps in C gets a mask. */
#pragma once

#include "partition/derive/operands.h"

typedef struct {
    Operands *operands;
    /* The names of objects that may no longer have the value that the test gave them. */
    GPtrArray *changed;
    /* From a local Variable that is set only once to its initialiser. */
    GHashTable *definitions;
    /* Gains each Operand that the formula reads. */
    GPtrArray *reads;
} Phrasing;

/* Returns the formula that says the expression is true, or NULL if there is none. The caller
 * frees it. */
char *phrase_truth(Phrasing *phrasing, const Construct *expression);
