#include "coverage/result.h"

#include "coverage/scoring.h"

static void impossibility_clear(Impossibility *impossibility)
{
    g_free(impossibility->pattern);
    g_free(impossibility->reason);
}

static void finding_clear(Finding *finding)
{
    g_free(finding->message);
}

Proofs *proofs_new(uint32_t clause_count)
{
    Proofs *proofs = g_new0(Proofs, 1);
    proofs->impossible.width = clause_count;
    proofs->reasons = g_array_new(FALSE, FALSE, sizeof(Impossibility));
    g_array_set_clear_func(proofs->reasons, (GDestroyNotify)impossibility_clear);
    proofs->findings = g_array_new(FALSE, FALSE, sizeof(Finding));
    g_array_set_clear_func(proofs->findings, (GDestroyNotify)finding_clear);
    return proofs;
}

void proofs_add_impossible(Proofs *proofs, const char *pattern, const char *reason)
{
    if (!vector_set_add(&proofs->impossible, pattern))
        return;
    Impossibility impossibility = {g_strdup(pattern), g_strdup(reason), false};
    g_array_append_val(proofs->reasons, impossibility);
}

void proofs_add_finding(Proofs *proofs, const char *kind, const char *message)
{
    Finding finding = {kind, g_strdup(message)};
    g_array_append_val(proofs->findings, finding);
}

void proofs_free(Proofs *proofs)
{
    if (!proofs)
        return;
    vector_set_clear(&proofs->impossible);
    g_array_unref(proofs->reasons);
    g_array_unref(proofs->findings);
    g_free(proofs);
}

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
                             const char *const *constants)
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
    };
    g_array_append_val(unit->predicates, predicate);
    return unit;
}

Result *result_from_formula(const Formula *formula, const char *text, const char *const *clauses,
                            const char *const *constants, Proofs *proofs, Criterion criterion)
{
    Result *result = result_new(RESULT_FORMULA, criterion);
    result->formula_unit = unit_of_formula(formula, text, clauses, constants);
    result->copies = g_new0(PredicateCopy, 1);
    result->copies->unit = result->formula_unit;
    result->copies->predicate = &g_array_index(result->formula_unit->predicates, Predicate, 0);

    ResultPredicate predicate = {
        .source = result->copies->predicate, .copies = result->copies, .proofs = proofs};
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
