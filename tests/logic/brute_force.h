/* The criteria straight from their definitions, sharing no code with the engine. */
#pragma once

#include "logic/criterion.h"
#include "logic/formula.h"

#include <string.h>

enum { BRUTE_MAX_CLAUSES = 6, BRUTE_MAX_VECTORS = 1 << BRUTE_MAX_CLAUSES };

typedef struct {
    char text[BRUTE_MAX_CLAUSES + 1];
    bool result;
    bool determines[BRUTE_MAX_CLAUSES];
} BruteVector;

/* A set of these vectors is a mask of their indexes. */
typedef struct {
    uint32_t width;
    uint32_t count;
    BruteVector vectors[BRUTE_MAX_VECTORS];
} Brute;

static inline bool brute_run(const Formula *formula, uint32_t index, unsigned row, char *vector)
{
    FormulaNode node = formula->nodes[index];
    if (node.kind == FORMULA_CLAUSE) {
        vector[node.left] = row >> node.left & 1 ? 'T' : 'F';
        return row >> node.left & 1;
    }
    if (node.kind == FORMULA_TRUE || node.kind == FORMULA_FALSE)
        return node.kind == FORMULA_TRUE;
    bool left = brute_run(formula, node.left, row, vector);
    if (node.kind == FORMULA_NOT)
        return !left;
    if (formula->short_circuit && node.kind == FORMULA_AND && !left)
        return false;
    if (formula->short_circuit && node.kind == (left ? FORMULA_OR : FORMULA_IMPLIES))
        return true;
    bool right = brute_run(formula, node.right, row, vector);
    if (node.kind == FORMULA_AND || node.kind == FORMULA_STRICT_AND)
        return left && right;
    if (node.kind == FORMULA_OR || node.kind == FORMULA_STRICT_OR)
        return left || right;
    if (node.kind == FORMULA_IMPLIES)
        return !left || right;
    return (left == right) == (node.kind == FORMULA_EQUAL || node.kind == FORMULA_IFF);
}

static inline Brute brute_of(const Formula *formula)
{
    Brute brute = {.width = formula->clause_count};
    for (unsigned row = 0; row < 1U << brute.width; row++) {
        BruteVector run = {0};
        memset(run.text, '-', brute.width);
        run.result = brute_run(formula, formula_root(formula), row, run.text);
        uint32_t index = 0;
        while (index < brute.count && strcmp(brute.vectors[index].text, run.text) != 0)
            index++;
        if (index == brute.count)
            brute.vectors[brute.count++] = run;
        for (uint32_t clause = 0; clause < brute.width; clause++) {
            char unused[BRUTE_MAX_CLAUSES];
            bool flipped = brute_run(formula, formula_root(formula), row ^ 1U << clause, unused);
            brute.vectors[index].determines[clause] |= flipped != run.result;
        }
    }
    return brute;
}

static inline bool brute_agree(const char *one, const char *other, uint32_t except)
{
    for (uint32_t i = 0; one[i]; i++) {
        if (i != except && one[i] != '-' && other[i] != '-' && one[i] != other[i])
            return false;
    }
    return true;
}

static inline unsigned brute_points(const Brute *brute, uint64_t set, Criterion criterion,
                                    uint32_t clause)
{
    const BruteVector *with[2][BRUTE_MAX_VECTORS];
    unsigned counts[2] = {0, 0};
    for (; set; set &= set - 1) {
        const BruteVector *vector = &brute->vectors[__builtin_ctzll(set)];
        bool value = vector->text[clause] == 'T';
        if (criterion == CRITERION_CC ? vector->text[clause] != '-' : vector->determines[clause])
            with[value][counts[value]++] = vector;
    }
    if (criterion == CRITERION_CC || criterion == CRITERION_GACC)
        return (counts[0] ? 1U : 0U) + (counts[1] ? 1U : 0U);
    for (unsigned i = 0; i < counts[0]; i++) {
        for (unsigned k = 0; k < counts[1]; k++) {
            if (with[0][i]->result != with[1][k]->result &&
                (criterion == CRITERION_CACC ||
                 brute_agree(with[0][i]->text, with[1][k]->text, clause)))
                return 2;
        }
    }
    return counts[0] + counts[1] > 0;
}

/* `waived` may be NULL. */
static inline unsigned brute_score(const Brute *brute, uint64_t set, Criterion criterion,
                                   const bool *waived)
{
    if (criterion == CRITERION_COC)
        return (unsigned)__builtin_popcountll(set);
    unsigned score = 0;
    if (criterion == CRITERION_PC) {
        for (; set; set &= set - 1)
            score |= 1U << brute->vectors[__builtin_ctzll(set)].result;
        return (unsigned)__builtin_popcount(score);
    }
    for (uint32_t clause = 0; clause < brute->width; clause++)
        score += waived && waived[clause] ? 0 : brute_points(brute, set, criterion, clause);
    return score;
}

/* Whether `count` more of `choices` can raise the score of `set` to `goal`. */
static inline bool brute_can_reach(const Brute *brute, uint64_t set, uint64_t choices,
                                   uint32_t count, Criterion criterion, const bool *waived,
                                   unsigned goal)
{
    if (count == 0)
        return brute_score(brute, set, criterion, waived) == goal;
    for (; choices && brute_score(brute, set | choices, criterion, waived) == goal;
         choices &= choices - 1) {
        if (brute_can_reach(brute, set | (choices & -choices), choices & (choices - 1), count - 1,
                            criterion, waived, goal))
            return true;
    }
    return false;
}
