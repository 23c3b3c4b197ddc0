#include "logic/needs.h"

#include "logic/scratch.h"
#include "logic/vector.h"

static void add_need(Needs *needs, uint32_t clause, unsigned marks, uint8_t seen)
{
    if (!marks || (marks & seen))
        return;
    for (uint32_t i = needs->count; i > 0 && needs->items[i - 1].clause == clause; i--) {
        if (needs->items[i - 1].marks == marks)
            return;
    }
    needs->items[needs->count++] = (Need){clause, (uint8_t)marks};
}

static void add_clause(Needs *needs, Criterion criterion, uint32_t clause, uint8_t seen,
                       uint8_t possible)
{
    if (criterion == CRITERION_PC || criterion == CRITERION_CC) {
        add_need(needs, clause, possible & mark_seen(false), seen);
        add_need(needs, clause, possible & mark_seen(true), seen);
    } else if (criterion != CRITERION_GACC && marks_points(possible, criterion) < 2) {
        add_need(needs, clause, possible & MARKS_GAVE, seen);
    } else {
        add_need(needs, clause, possible & MARKS_FALSE_GAVE, seen);
        add_need(needs, clause, possible & MARKS_TRUE_GAVE, seen);
        if (criterion != CRITERION_GACC) {
            add_need(needs, clause, possible & MARKS_GAVE_FALSE, seen);
            add_need(needs, clause, possible & MARKS_GAVE_TRUE, seen);
        }
        if (criterion == CRITERION_RACC && !(seen & MARKS_PAIRED))
            add_need(needs, clause, possible & MARKS_GAVE, 0);
    }
}

Needs needs_list(const Formula *formula, Criterion criterion, const Census *seen,
                 const Census *possible, const bool *waived)
{
    Needs needs = {g_new(Need, 5 * formula->clause_count + 2), 0, criterion};
    if (criterion == CRITERION_PC) {
        add_clause(&needs, criterion, formula->clause_count, seen->results, possible->results);
        return needs;
    }
    for (uint32_t clause = 0; clause < formula->clause_count; clause++) {
        if (!waived || !waived[clause])
            add_clause(&needs, criterion, clause, seen->marks[clause], possible->marks[clause]);
    }
    return needs;
}

void needs_shown_by(const Formula *formula, const char *vector, uint8_t *shown)
{
    memset(shown, 0, formula->clause_count);
    shown[formula->clause_count] = mark_seen(vector_mark(formula, vector, shown));
}

void needs_drop_met(Needs *needs, const uint8_t *shown)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < needs->count; i++) {
        if (!(needs->items[i].marks & shown[needs->items[i].clause]))
            needs->items[kept++] = needs->items[i];
    }
    needs->count = kept;
}

/* In how many vectors a node must count (be evaluated for CC, determine for the others). */
typedef struct {
    uint32_t with[2];
    uint32_t in_all;
} Demand;

/* Put for `&&`: a false vector serves one operand at most, and a true one can serve both. */
static Demand binary_demand(const Formula *formula, Criterion criterion, FormulaKind kind,
                            Demand left, Demand right)
{
    Demand demand = {{0, 0}, MAX(left.in_all, right.in_all)};
    if (operator_heeds_left(kind, false) && operator_heeds_left(kind, true))
        return demand;
    bool left_decides = operator_heeds_right(kind, false);
    bool right_decides = operator_heeds_left(kind, false);
    bool decided = operator_apply(kind, left_decides, right_decides);
    uint32_t by_left = left.with[left_decides];
    uint32_t by_right = right.with[right_decides];
    if (criterion == CRITERION_CC && !operator_can_skip(formula, kind)) {
        demand.with[decided] = MAX(by_left, by_right);
        return demand;
    }
    demand.with[decided] = by_left + by_right;
    demand.with[!decided] = right.with[!right_decides];
    demand.in_all = MAX(demand.in_all, by_left + right.in_all);
    if (criterion != CRITERION_CC) {
        demand.with[!decided] = MAX(demand.with[!decided], left.with[!left_decides]);
        demand.in_all = MAX(demand.in_all, by_right + left.in_all);
    }
    demand.in_all = MAX(demand.in_all, demand.with[0] + demand.with[1]);
    return demand;
}

static uint32_t tree_demand(const Formula *formula, Criterion criterion, const Demand *clauses)
{
    SCRATCH(Demand, demands, formula->node_count);
    for (uint32_t i = 0; i < formula->node_count; i++) {
        FormulaNode node = formula->nodes[i];
        if (node.kind == FORMULA_CLAUSE) {
            demands[i] = clauses[node.left];
        } else if (node.kind == FORMULA_NOT) {
            Demand operand = demands[node.left];
            demands[i] = (Demand){{operand.with[1], operand.with[0]}, operand.in_all};
        } else if (formula_kind_is_binary(node.kind)) {
            demands[i] = binary_demand(formula, criterion, node.kind, demands[node.left],
                                       demands[node.right]);
        }
    }
    return demands[formula_root(formula)].in_all;
}

uint32_t needs_lower_bound(const Needs *needs, const Formula *formula)
{
    SCRATCH(Demand, clauses, formula->clause_count + 1);
    uint32_t bound = 0;
    for (uint32_t i = 0; i < needs->count; i++) {
        Need need = needs->items[i];
        Demand *demand = &clauses[need.clause];
        demand->with[0] |= !(need.marks & (mark_seen(true) | MARKS_TRUE_GAVE));
        demand->with[1] |= !(need.marks & (mark_seen(false) | MARKS_FALSE_GAVE));
        demand->in_all = MAX(1, demand->with[0] + demand->with[1]);
        bound = MAX(bound, demand->in_all);
    }
    if (!formula_is_tree(formula))
        return bound;
    uint32_t by_shape = tree_demand(formula, needs->criterion, clauses);
    return MAX(bound, by_shape);
}
