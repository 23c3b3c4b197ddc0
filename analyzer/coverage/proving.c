#include "coverage/proving.h"

#include "solve/unit_proofs.h"

#include <string.h>

static Proofs *take_proofs(const GPtrArray *by_unit, const PredicateCopy *copy)
{
    GPtrArray *proofs = by_unit->pdata[copy->unit_index];
    return g_steal_pointer(
        &proofs->pdata[copy->predicate - (const Predicate *)copy->unit->predicates->data]);
}

static Proofs *take_common_proofs(const GPtrArray *by_unit, const PredicateCopy *copies)
{
    Proofs *common = take_proofs(by_unit, copies);
    for (const PredicateCopy *copy = copies->next; copy && common; copy = copy->next) {
        Proofs *own = take_proofs(by_unit, copy);
        Proofs *narrowed = proofs_common(common, own);
        proofs_free(own);
        proofs_free(common);
        common = narrowed;
    }
    return common;
}

/* Marks tell only of one clause at a time. */
static bool marks_match(const Observation *observed, const char *pattern)
{
    size_t fixed = strspn(pattern, "*");
    if (!pattern[fixed])
        return observed->results != 0;
    Mark seen = pattern[fixed] == 'T' ? MARK_SEEN_TRUE : MARK_SEEN_FALSE;
    return !strpbrk(pattern + fixed + 1, "TF") && (observed->marks[fixed] >> seen & 1);
}

static bool was_observed(const Observation *observed, char *pattern)
{
    if (observed->marks)
        return marks_match(observed, pattern);
    const VectorSet only = {observed->vectors.width, 1, 1, pattern};
    for (uint32_t i = 0; i < observed->vectors.count; i++)
        if (vector_set_matches(&only, vector_set_at(&observed->vectors, i)))
            return true;
    return false;
}

static void mark_overruled(Proofs *proofs, const Observation *observed)
{
    for (guint i = 0; proofs && i < proofs->reasons->len; i++) {
        Impossibility *proof = &g_array_index(proofs->reasons, Impossibility, i);
        proof->overruled = was_observed(observed, proof->pattern);
        if (proof->overruled)
            g_array_set_size(proofs->findings, 0);
    }
}

bool predicates_prove(GArray *predicates, const Result *result, unsigned jobs, GError **error)
{
    g_autoptr(GPtrArray) units = g_ptr_array_new();
    g_ptr_array_set_size(units, (int)result->units->len);
    for (guint i = 0; i < predicates->len; i++)
        for (const PredicateCopy *copy = g_array_index(predicates, ResultPredicate, i).copies; copy;
             copy = copy->next)
            units->pdata[copy->unit_index] = (void *)copy->unit;
    g_autoptr(GPtrArray) by_unit = units_prove(units, result->cache, jobs, error);
    for (guint i = 0; by_unit && i < predicates->len; i++) {
        ResultPredicate *predicate = &g_array_index(predicates, ResultPredicate, i);
        predicate->proofs = take_common_proofs(by_unit, predicate->copies);
        mark_overruled(predicate->proofs, &predicate->observed);
    }
    return by_unit != NULL;
}
