/* Guesses which input to change so that a term takes a value, by undoing its operators one by one.
 * Private to the search, which checks each guess. */
#pragma once

#include "solve/evaluate.h"

typedef struct {
    TermId input;
    uint64_t bits;
} Move;

enum { STEER_MAX_MOVES = 24 };

typedef struct {
    const Terms *terms;
    /* What the terms come to now. */
    const Value *values;
    /* The guesses: those nearest to a boundary come first. */
    Move moves[STEER_MAX_MOVES];
    size_t count;
    unsigned steps;
} Steering;

/* Replaces the guesses with those that may give `term` the value `bits`. */
void steer(Steering *steering, TermId term, uint64_t bits);
