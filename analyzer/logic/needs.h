/* The open requirements of PC, CC, GACC or CACC, as a covering problem. Private to the engine.
 *
 * Each need is met by any one vector that shows one of its marks. Even CACC's pairs reduce to
 * this: a clause has a pair just when it has determined with both values and with both results. */
#pragma once

#include "logic/census.h"

typedef struct {
    /* The number after the last clause stands for the predicate, whose value is the result. */
    uint32_t clause;
    uint8_t marks;
} Need;

typedef struct {
    /* In the order of their clauses. */
    Need *items;
    uint32_t count;
    Criterion criterion;
} Needs;

/* RACC gives needs that it implies, which serve only for the lower bound. Free `items`. */
Needs needs_list(const Formula *formula, Criterion criterion, const Census *seen,
                 const Census *possible, const bool *waived);

/* Overwrites `shown` with the marks of one vector: for each clause, then for the predicate. */
void needs_shown_by(const Formula *formula, const char *vector, uint8_t *shown);

void needs_drop_met(Needs *needs, const uint8_t *shown);

/* No fewer vectors can meet the needs. Exact for trees of `&&`, `||` and `!`. */
uint32_t needs_lower_bound(const Needs *needs, const Formula *formula);
