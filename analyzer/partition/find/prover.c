#include "partition/find/prover.h"

#include "partition/find/reduce.h"

enum { BUDGET = 10 * SOLVER_USUAL_BUDGET };

void prover_clear(Prover *prover)
{
    solver_free(prover->solver);
    terms_free(prover->terms);
}

static void assert_goals(Prover *prover, const GArray *goals)
{
    solver_push(prover->solver);
    for (guint i = 0; i < goals->len; i++) {
        Goal goal = g_array_index(goals, Goal, i);
        solver_assert(prover->solver,
                      goal.truth ? goal.term : terms_unary(prover->terms, TERM_NOT, goal.term),
                      READING_STRICT);
    }
}

static bool fails_for_any_floats(Prover *prover, Reduction copying, size_t exact_count,
                                 const GArray *goals)
{
    g_autofree Bounds *bounds = bounds_find(copying.from, copying.cell_count, goals);
    copying.float_bounds = bounds;
    g_autoptr(GArray) loose = reduce_goals(&copying, goals);
    if (loose->len == exact_count)
        return false;
    assert_goals(prover, loose);
    Answer answer = solver_check(prover->solver, NULL);
    solver_pop(prover->solver);
    return answer == ANSWER_IMPOSSIBLE;
}

Answer prover_check(Prover *prover, const Terms *terms, size_t cell_count, const GArray *goals,
                    uint64_t *cells)
{
    if (!prover->solver) {
        prover->terms = terms_new();
        prover->solver = solver_new(prover->terms, FLOATS_IEEE, BUDGET);
    }
    Reduction copying = {terms, prover->terms, .cell_count = cell_count};
    g_autoptr(GArray) exact = reduce_goals(&copying, goals);
    if (fails_for_any_floats(prover, copying, exact->len, goals))
        return ANSWER_IMPOSSIBLE;
    assert_goals(prover, exact);
    g_autofree uint64_t *model = g_new0(uint64_t, terms_count(prover->terms) + cell_count);
    Answer answer = solver_check(prover->solver, model);
    solver_pop(prover->solver);
    for (TermId cell = 1; cell < cell_count; cell++)
        cells[cell] = model[terms_add(prover->terms, *terms_get(terms, cell))];
    return answer;
}
