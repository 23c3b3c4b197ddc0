#include "report/requirements.h"

#include "coverage/scoring.h"
#include "logic/test_set.h"
#include "logic/vector.h"

enum { MAX_COMBINATIONS = 65536 };
/* Finding each clause's pair among the planned tests takes cubic time. */
enum { MAX_PAIRED_CLAUSES = 64 };

const char *requirement_state_name(RequirementState state)
{
    static const char *const names[] = {"met", "unmet", "infeasible", "excused"};
    return names[state];
}

bool predicate_line_next(const Result *result, const ResultFile *file, PredicateLine *line)
{
    if (file->predicate_count == 0)
        return false;
    const ResultPredicate *first = result_predicate(result, file->first_predicate);
    const ResultPredicate *end = first + file->predicate_count;
    const ResultPredicate *next = line->predicates ? line->predicates + line->count : first;
    if (next == end)
        return false;
    *line = (PredicateLine){.number = next->source->span.start.line, .predicates = next};
    for (; next < end && next->source->span.start.line == line->number; next++) {
        line->count++;
        line->evaluated |= !observation_is_empty(&next->observed);
        coverage_add(&line->coverage, &next->coverage);
    }
    return true;
}

static void add(GArray *list, uint32_t clause, bool value, RequirementState state,
                const char *vector)
{
    Requirement requirement = {clause, value, state, g_strdup(vector)};
    g_array_append_val(list, requirement);
}

static const char *vector_giving(const Formula *formula, const VectorSet *vectors, bool result)
{
    for (uint32_t i = 0; i < vectors->count; i++) {
        if (vector_result(formula, vector_set_at(vectors, i)) == result)
            return vector_set_at(vectors, i);
    }
    return NULL;
}

/* Whether tests can still give the result, when the vectors of `impossible` cannot occur. */
static bool can_give(const ResultPredicate *predicate, const VectorSet *impossible, bool result)
{
    const Formula *formula = predicate->source->formula;
    Evidence evidence = predicate_evidence(predicate, &predicate->observed);
    evidence.impossible = impossible;
    TestSet *set = test_set_complete(formula, CRITERION_PC, &evidence, NULL);
    bool can = !set->complete || vector_giving(formula, &set->vectors, result);
    test_set_free(set);
    return can;
}

static RequirementState state_of_unseen_result(const ResultPredicate *predicate, bool result)
{
    const Tally *tally = &predicate->coverage.of[CRITERION_PC];
    const VectorSet *impossible = predicate->proofs ? &predicate->proofs->impossible : NULL;
    if (tally->infeasible && !can_give(predicate, impossible, result))
        return REQUIREMENT_INFEASIBLE;
    /* An excused clause waives results only once the predicate has run, which leaves one. */
    return tally->excused ? REQUIREMENT_EXCUSED : REQUIREMENT_UNMET;
}

static void list_results(GArray *list, const ResultPredicate *predicate, const VectorSet *planned)
{
    const Formula *formula = predicate->source->formula;
    for (int result = 0; result < 2; result++) {
        const char *seen = vector_giving(formula, &predicate->observed.vectors, result);
        RequirementState state = seen || predicate->observed.results & 1 << result
                                     ? REQUIREMENT_MET
                                     : state_of_unseen_result(predicate, result);
        add(list, 0, result, state,
            state == REQUIREMENT_UNMET ? vector_giving(formula, planned, result) : seen);
    }
}

static void list_combinations(GArray *list, const ResultPredicate *predicate)
{
    const Formula *formula = predicate->source->formula;
    VectorSet *all = formula_vectors(formula, MAX_COMBINATIONS);
    VectorSet *waived = predicate_waived_patterns(predicate);
    for (uint32_t i = 0; i < vector_set_count(all); i++) {
        const char *vector = vector_set_at(all, i);
        RequirementState state = REQUIREMENT_UNMET;
        if (vector_set_has(&predicate->observed.vectors, vector))
            state = REQUIREMENT_MET;
        else if (predicate->proofs && vector_set_matches(&predicate->proofs->impossible, vector))
            state = REQUIREMENT_INFEASIBLE;
        else if (predicate->excuse || vector_set_matches(waived, vector))
            state = REQUIREMENT_EXCUSED;
        add(list, 0, vector_result(formula, vector), state, vector);
    }
    vector_set_free(waived);
    vector_set_free(all);
}

static bool marks_show_true(uint8_t marks, Criterion criterion)
{
    return marks &
           (criterion == CRITERION_CC ? 1 << MARK_SEEN_TRUE
                                      : 1 << MARK_TRUE_GAVE_FALSE | 1 << MARK_TRUE_GAVE_TRUE);
}

typedef struct {
    const ResultPredicate *predicate;
    Criterion criterion;
    const VectorSet *planned;
    /* What was seen, and what is planned. */
    const VectorSet *completed;
} Listing;

static const char *planned_for(const Listing *listing, uint32_t clause, bool value)
{
    const Formula *formula = listing->predicate->source->formula;
    if (listing->planned->count == 0 || formula->clause_count > MAX_PAIRED_CLAUSES)
        return NULL;
    const char *pair[2];
    score_clause_pair(formula, listing->criterion, listing->completed, clause, pair);
    /* A pair may lack only a better partner for a value that was seen. */
    for (int other = 0; other < 2; other++) {
        const char *vector = pair[value ^ other];
        if (vector && vector_set_has(listing->planned, vector))
            return vector;
    }
    return NULL;
}

static void list_clause(GArray *list, const Listing *listing, uint32_t clause,
                        const ClauseScore *score)
{
    Criterion criterion = listing->criterion;
    const char *pair[2];
    /* The value that takes the clause's first point. */
    bool first = predicate_clause_pair(listing->predicate, criterion, clause, pair)
                     ? pair[1] != NULL
                     : marks_show_true(score->met[criterion] ? score->marks : score->possible_marks,
                                       criterion);
    for (int value = 0; value < 2; value++) {
        int point = value == first ? 1 : 2;
        if (point <= score->met[criterion])
            add(list, clause, value, REQUIREMENT_MET, pair[value]);
        else if (point > score->total[criterion])
            add(list, clause, value, REQUIREMENT_INFEASIBLE, NULL);
        else if (predicate_clause_excuse(listing->predicate, clause))
            add(list, clause, value, REQUIREMENT_EXCUSED, NULL);
        else
            add(list, clause, value, REQUIREMENT_UNMET, planned_for(listing, clause, value));
    }
}

static void list_clauses(GArray *list, const ResultPredicate *predicate, Criterion criterion,
                         const VectorSet *planned)
{
    VectorSet *completed = vector_set_copy(planned);
    vector_set_add_all(completed, &predicate->observed.vectors);
    Listing listing = {predicate, criterion, planned, completed};
    g_autofree ClauseScore *scores = predicate_clause_scores(predicate);
    for (uint32_t i = 0; i < predicate->source->formula->clause_count; i++)
        list_clause(list, &listing, i, &scores[i]);
    vector_set_free(completed);
}

static void requirement_clear(Requirement *requirement)
{
    g_free(requirement->vector);
}

GArray *requirements_list(const ResultPredicate *predicate, Criterion criterion, const Plan *plan)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(Requirement));
    g_array_set_clear_func(list, (GDestroyNotify)requirement_clear);
    if (predicate->coverage.of[criterion].not_measured)
        return list;
    VectorSet planned = {.width = predicate->source->formula->clause_count};
    for (uint32_t i = 0; plan && i < plan->count; i++)
        vector_set_add(&planned, plan->tests[i].vector);
    if (criterion == CRITERION_PC)
        list_results(list, predicate, &planned);
    else if (criterion == CRITERION_COC)
        list_combinations(list, predicate);
    else
        list_clauses(list, predicate, criterion, &planned);
    vector_set_clear(&planned);
    return list;
}
