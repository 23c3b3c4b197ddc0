/* On random predicates with random runs, proofs and excuses, the list agrees with the tallies. */
#include "coverage/scoring.h"
#include "logic/vector.h"
#include "report/requirements.h"
#include "support/formulas.h"
#include "support/test.h"

enum { MAX_CLAUSES = 5 };

static uint32_t add_tree(Formula *formula, GRand *random, int clauses)
{
    static const FormulaKind kinds[] = {FORMULA_AND, FORMULA_OR, FORMULA_XOR, FORMULA_STRICT_OR};
    if (clauses == 1)
        return formula_add(formula, FORMULA_CLAUSE, formula->clause_count, 0);
    int on_left = g_rand_int_range(random, 1, clauses);
    uint32_t left = add_tree(formula, random, on_left);
    uint32_t right = add_tree(formula, random, clauses - on_left);
    return formula_add(formula, kinds[g_rand_int_range(random, 0, G_N_ELEMENTS(kinds))], left,
                       right);
}

static Result *random_result(GRand *random)
{
    Formula *formula = formula_new(true);
    int count = g_rand_int_range(random, 1, MAX_CLAUSES + 1);
    add_tree(formula, random, count);
    const char *texts[MAX_CLAUSES + 1] = {"a", "b", "c", "d", "e"};
    texts[count] = NULL;
    Result *result =
        result_from_formula(formula, "", texts, (const char *[]){NULL}, NULL, CRITERION_CACC, NULL);
    ResultPredicate *predicate = &g_array_index(result->predicates, ResultPredicate, 0);
    proofs_free(predicate->proofs);
    predicate->proofs = proofs_new(formula->clause_count);
    if (g_rand_int_range(random, 0, 5) == 0)
        predicate->observed.marks = g_new0(uint8_t, formula->clause_count);
    VectorSet *all = formula_vectors(formula, 64);
    for (uint32_t i = 0; i < all->count; i++) {
        int fate = g_rand_int_range(random, 0, 4);
        if (fate == 0)
            observation_add_vector(&predicate->observed, formula, vector_set_at(all, i));
        else if (fate == 1)
            proofs_add_impossible(predicate->proofs, vector_set_at(all, i), "why");
    }
    static Excuse excuse;
    if (g_rand_int_range(random, 0, 3) == 0) {
        predicate->clause_excuses = g_new0(Excuse *, formula->clause_count);
        predicate->clause_excuses[g_rand_int_range(random, 0, count)] = &excuse;
        predicate->excuse = count == 1 ? &excuse : NULL;
    }
    predicate_score(predicate, &predicate->observed, &predicate->coverage);
    vector_set_free(all);
    formula_free(formula);
    return result;
}

static void check_vector(const ResultPredicate *predicate, Criterion criterion,
                         const Requirement *requirement)
{
    const char *vector = requirement->vector;
    bool is_met = requirement->state == REQUIREMENT_MET;
    if (!vector) {
        ck_assert(!is_met || predicate->observed.marks);
        return;
    }
    const Formula *formula = predicate->source->formula;
    ck_assert(vector_set_has(&predicate->observed.vectors, vector) == is_met);
    if (!criteria[criterion].per_clause)
        ck_assert(vector_result(formula, vector) == requirement->value);
    else if (is_met)
        ck_assert(vector[requirement->clause] == (requirement->value ? 'T' : 'F'));
    if (criteria[criterion].per_clause && criterion != CRITERION_CC)
        ck_assert(vector_determines(formula, vector, requirement->clause));
}

static void check_list(const ResultPredicate *predicate, Criterion criterion, int round)
{
    Plan *plan = plan_vectors(predicate, &predicate->observed, criterion);
    g_autoptr(GArray) list = requirements_list(predicate, criterion, plan);
    plan_free(plan);
    uint64_t counts[4] = {0};
    for (guint i = 0; i < list->len; i++) {
        counts[g_array_index(list, Requirement, i).state]++;
        check_vector(predicate, criterion, &g_array_index(list, Requirement, i));
    }
    const Tally *tally = &predicate->coverage.of[criterion];
    uint64_t wanted[4] = {tally->met, tally_missing(tally), tally->infeasible, tally->excused};
    for (RequirementState state = 0; state < 4; state++)
        ck_assert_msg(counts[state] == wanted[state], "round %d, %s: %d %s, not %d", round,
                      criteria[criterion].name, (int)counts[state], requirement_state_name(state),
                      (int)wanted[state]);
}

START_TEST(adds_up_to_the_tallies)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 2000; round++) {
        Result *result = random_result(random);
        for (Criterion criterion = 0; criterion < CRITERION_COUNT; criterion++)
            check_list(result_predicate(result, 0), criterion, round);
        result_free(result);
    }
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests;
    Suite *suite = test_suite_new("requirements", &tests);
    tcase_add_test(tests, adds_up_to_the_tallies);
    return suite;
}
