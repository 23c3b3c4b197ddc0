/* Numbers the evaluation paths of a short-circuit formula, after Ball and Larus: each outcome of
 * a step has a weight, and a path's number is the sum of its weights. */
#pragma once

#include "logic/formula.h"

/* A step's successor: the node of another step, or one of these. */
enum { PATH_ENDS_FALSE = -1, PATH_ENDS_TRUE = -2 };

/* A clause, or a strict operator. The operands of that are unsequenced, so each is a region with
 * numbers of its own, and a pair of those numbers is one outcome. */
typedef struct {
    int32_t next[2];
    /* The root of the region that it is in. */
    uint32_t region;
    /* 1 for a clause. */
    uint32_t outcomes;
    /* The numbers needed from here on. Some stay unused after a strict operator. Saturates. */
    uint32_t numbers;
    /* How many paths lead here: 0, 1, or 2 for more. If 1, `prefix` is its sum so far. */
    uint32_t arrivals;
    uint32_t prefix;
    /* For the root of a region: its first step. */
    int32_t entry;
} Step;

/* Returns one Step for each node of the formula. The caller frees them. */
Step *paths_new(const Formula *formula);

static inline bool paths_is_strict(FormulaKind kind)
{
    return kind >= FORMULA_STRICT_AND;
}

/* The numbers needed from a successor on. */
static inline uint32_t paths_numbers(const Step *steps, int32_t target)
{
    return target < 0 ? 1 : steps[target].numbers;
}

/* What a step adds for `value`, besides its outcome times the successor's numbers. */
uint32_t paths_weight(const Step *steps, const Step *step, bool value);

/* Writes the clauses of the path with that number into `vector`, which starts as all '-'.
 * Returns false if no path has the number. */
bool paths_decode(const Formula *formula, const Step *steps, uint32_t number, char *vector);

/* An operator's results as bits: bit 2 * left + right. `!` ignores its right operand. */
unsigned paths_truth_table(FormulaKind kind);
