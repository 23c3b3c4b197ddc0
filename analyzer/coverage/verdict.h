/* What the gate decided. coverage/gate.h makes one. */
#pragma once

#include "config/rules.h"
#include "coverage/plan.h"

/* One figure against one limit. */
typedef struct {
    /* What it judges. */
    const Result *result;
    Criterion criterion;
    /* The glob of a threshold for some paths, or NULL. */
    const char *path;
    /* The limit is a baseline's met / total, and not a threshold. */
    bool is_baseline;
    Fraction limit;
    Tally tally;
    /* How many more requirements it needs; 0 if it holds. */
    uint64_t shortfall;
} GateCheck;

/* A reason to distrust the figures. */
typedef struct {
    Doubt doubt;
    /* May be NULL, and 0. */
    const char *file;
    uint32_t line;
    char *message;
    /* The user lets it pass. */
    bool allowed;
} GateProblem;

/* A file whose coverage is lower than it was in the baseline or, if it is new, than the total. */
typedef struct {
    const char *file;
    Criterion criterion;
    Tally before;
    Tally now;
} GateDrop;

typedef struct {
    const ResultPredicate *predicate;
    /* planned_test_init makes a test of it. */
    char *vector;
} GateStep;

typedef struct {
    bool passed;
    GArray *checks;   /* GateCheck */
    GArray *problems; /* GateProblem */
    GArray *drops;    /* GateDrop; only where a baseline's check fails */
    /* GateStep: few tests with which every check holds. The predicates that gain most come first.
     */
    GArray *steps;
    /* False if such tests could not all be found. */
    bool steps_suffice;
} Verdict;

void verdict_free(Verdict *verdict);
