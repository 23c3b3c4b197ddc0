#include "coverage/result.h"

#include "coverage/scoring.h"
#include "solve/prove.h"

void result_predicate_clear(ResultPredicate *predicate)
{
    observation_clear(&predicate->observed);
    proofs_free(predicate->proofs);
    g_free(predicate->clause_excuses);
}

Result *result_new(ResultKind kind, Criterion criterion)
{
    Result *result = g_new0(Result, 1);
    result->kind = kind;
    result->criterion = criterion;
    result->files = g_array_new(FALSE, TRUE, sizeof(ResultFile));
    result->predicates = g_array_new(FALSE, FALSE, sizeof(ResultPredicate));
    g_array_set_clear_func(result->predicates, (GDestroyNotify)result_predicate_clear);
    result->set_aside = g_array_new(FALSE, TRUE, sizeof(SetAside));
    result->unmeasured = g_array_new(FALSE, TRUE, sizeof(ResultUnmeasured));
    result->not_built = g_ptr_array_new();
    result->excuses = g_ptr_array_new();
    result->units = g_ptr_array_new();
    result->strings = g_string_chunk_new(4096);
    result->all_excuses = g_ptr_array_new_with_free_func((GDestroyNotify)excuse_free);
    return result;
}

void result_free(Result *result)
{
    if (!result)
        return;
    g_array_unref(result->files);
    g_array_unref(result->predicates);
    g_array_unref(result->set_aside);
    g_array_unref(result->unmeasured);
    g_ptr_array_unref(result->not_built);
    g_ptr_array_unref(result->excuses);
    g_ptr_array_unref(result->units);
    g_string_chunk_free(result->strings);
    g_ptr_array_unref(result->all_excuses);
    g_free(result->copies);
    unit_free(result->formula_unit);
    cache_close(result->cache);
    g_free(result);
}

static Leaf *keep_leaves(Unit *unit, const char *const *texts, uint32_t count)
{
    Leaf *leaves = g_new0(Leaf, count);
    for (uint32_t i = 0; i < count; i++)
        leaves[i].text = unit_keep(unit, texts[i]);
    return leaves;
}

static Unit *unit_of_formula(const Formula *formula, const char *text, const char *const *clauses,
                             const char *const *constants, GBytes *problem)
{
    Unit *unit = unit_new();
    uint32_t constant_count = constants ? g_strv_length((char **)constants) : 0;
    Predicate predicate = {
        .span = {{1, 1}, {1, 1}},
        .kind = PREDICATE_EXPRESSION,
        .text = unit_keep(unit, text),
        .formula = formula_copy(formula),
        .clauses = keep_leaves(unit, clauses, formula->clause_count),
        .constants = keep_leaves(unit, constants, constant_count),
        .constant_count = constant_count,
        .problem = problem ? g_bytes_ref(problem) : NULL,
    };
    g_array_append_val(unit->predicates, predicate);
    return unit;
}

Result *result_from_formula(const Formula *formula, const char *text, const char *const *clauses,
                            const char *const *constants, GBytes *problem, Criterion criterion,
                            GError **error)
{
    Result *result = result_new(RESULT_FORMULA, criterion);
    result->formula_unit = unit_of_formula(formula, text, clauses, constants, problem);
    result->uses_solver = true;
    result->copies = g_new0(PredicateCopy, 1);
    result->copies->unit = result->formula_unit;
    result->copies->predicate = &g_array_index(result->formula_unit->predicates, Predicate, 0);

    ResultPredicate predicate = {.source = result->copies->predicate, .copies = result->copies};
    if (!prove_predicate(predicate.source, true, &predicate.proofs, error)) {
        result_free(result);
        return NULL;
    }
    observation_init(&predicate.observed, &predicate);
    predicate_score(&predicate, &predicate.observed, &predicate.coverage);
    result->summary = predicate.coverage;

    ResultFile file = {.path = "", .predicate_count = 1, .coverage = predicate.coverage};
    g_array_append_val(result->files, file);
    predicate.file = result_file(result, 0);
    g_array_append_val(result->predicates, predicate);
    return result;
}

bool result_has_run(const Result *result)
{
    for (guint i = 0; result->store && i < result->store->units->len; i++) {
        if (g_array_index(result->store->units, StoredUnit, i).ran)
            return true;
    }
    return false;
}
