/* What evaluating one node may do, apart from what its children do. */
#pragma once

#include "frontend/libclang/syntax.h"

typedef enum {
    EFFECT_SETS_LOCAL = 1 << 0,
    EFFECT_SETS_MEMORY = 1 << 1,
    /* It names a member, an element or what a pointer points to. */
    EFFECT_FOLLOWS = 1 << 2,
    EFFECT_NAMES_GLOBAL = 1 << 3,
    EFFECT_DIVIDES = 1 << 4,
    /* It evaluates some of its children only at times. */
    EFFECT_BRANCHES = 1 << 5,
    EFFECT_FLOATS = 1 << 6,
    /* Calls, jumps, labels, volatile objects, and whatever else is not known to be plain. */
    EFFECT_OTHER = 1 << 7,
} Effect;

/* Returns a set of Effect. */
unsigned effects_of(const Syntax *syntax, Node *node);

/* Whether `whole` holds an expression that is spelled as `part` is. */
bool effects_repeat(const Syntax *syntax, Node *part, Node *whole);
