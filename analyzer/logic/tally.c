#include "logic/tally.h"

#include "logic/pairs.h"
#include "logic/scratch.h"
#include "logic/vector.h"

static bool note_pair(void *data, uint32_t clause, G_GNUC_UNUSED uint32_t with_false,
                      G_GNUC_UNUSED uint32_t with_true)
{
    ((uint8_t *)data)[clause] |= MARKS_PAIRED;
    return false;
}

void tally_vectors(Tally *tally, const Formula *formula, const VectorSet *vectors)
{
    SCRATCH(bool, results, vectors->count);
    tally->vector_count = vectors->count;
    for (uint32_t i = 0; i < vectors->count; i++) {
        results[i] = vector_mark(formula, vector_set_at(vectors, i), tally->marks);
        tally->results |= values_of(results[i]);
    }
    if (tally->results != EITHER)
        return;
    SCRATCH(bool, wanted, formula->clause_count);
    for (uint32_t clause = 0; clause < formula->clause_count; clause++)
        wanted[clause] = marks_points(tally->marks[clause], CRITERION_CACC) == 2;
    pairs_visit(formula, vectors, results, wanted, note_pair, tally->marks);
}

void tally_seen(Tally *tally, const Formula *formula, const Evidence *evidence)
{
    if (evidence->seen)
        tally_vectors(tally, formula, evidence->seen);
    if (!evidence->marks)
        return;
    tally->results |= evidence->results & EITHER;
    for (uint32_t clause = 0; clause < formula->clause_count; clause++)
        tally->marks[clause] |= evidence->marks[clause] & (MARKS_SEEN | MARKS_GAVE);
}

void tally_include(Tally *tally, const Tally *other, uint32_t clause_count)
{
    for (uint32_t clause = 0; clause < clause_count; clause++)
        tally->marks[clause] |= other->marks[clause];
    tally->results |= other->results;
    tally->vector_count = MAX(tally->vector_count, other->vector_count);
}

bool evidence_allows(const Evidence *evidence, const char *vector)
{
    return !vector_set_matches(evidence->impossible, vector) ||
           vector_set_has(evidence->seen, vector);
}

VectorSet *evidence_possible_vectors(const Formula *formula, const Evidence *evidence,
                                     uint32_t limit)
{
    VectorSet *all = formula_vectors(formula, limit);
    if (!all || !vector_set_count(evidence->impossible))
        return all;
    VectorSet *possible = vector_set_new(all->width);
    for (uint32_t i = 0; i < all->count; i++) {
        if (evidence_allows(evidence, vector_set_at(all, i)))
            vector_set_add(possible, vector_set_at(all, i));
    }
    vector_set_free(all);
    return possible;
}
