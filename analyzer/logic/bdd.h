/* Reduced ordered binary decision diagrams over a formula's clauses. Private to the engine.
 *
 * Operations recurse once for each variable at most. */
#pragma once

#include "logic/vector_set.h"

typedef struct Bdd Bdd;
typedef uint32_t BddNode;
enum { BDD_FALSE, BDD_TRUE };

/* `budget` bounds the steps of all operations together, and with them the memory. */
Bdd *bdd_new(uint32_t variable_count, uint64_t budget);
void bdd_free(Bdd *bdd);

/* Once the budget is spent, the nodes that operations return mean nothing. */
bool bdd_is_spent(const Bdd *bdd);

BddNode bdd_literal(Bdd *bdd, uint32_t variable, bool value);
/* Bit 2 * left + right of `table` is the operator's result. */
BddNode bdd_apply(Bdd *bdd, unsigned table, BddNode left, BddNode right);
BddNode bdd_restrict(Bdd *bdd, BddNode node, uint32_t variable, bool value);

/* Sets some of the '-' in `row` to T or F so that `node` holds whatever the others become.
 * Returns false, with the row as it was, if that cannot be done. Adds its steps to `work`. */
bool bdd_satisfy(Bdd *bdd, BddNode node, char *row, uint64_t *work);

/* How many full rows satisfy the node. Saturates. */
uint64_t bdd_count(const Bdd *bdd, BddNode node);
/* Adds each of them to `rows`. */
void bdd_list(const Bdd *bdd, BddNode node, VectorSet *rows);

static inline BddNode bdd_and(Bdd *bdd, BddNode left, BddNode right)
{
    return bdd_apply(bdd, 0x8, left, right);
}

static inline BddNode bdd_or(Bdd *bdd, BddNode left, BddNode right)
{
    return bdd_apply(bdd, 0xE, left, right);
}

static inline BddNode bdd_and_not(Bdd *bdd, BddNode left, BddNode right)
{
    return bdd_apply(bdd, 0x4, left, right);
}

static inline BddNode bdd_not(Bdd *bdd, BddNode node)
{
    return bdd_and_not(bdd, BDD_TRUE, node);
}
