#include "coverage/gate/ladder.h"

#include "coverage/result/scoring.h"

/* Longer plans keep their order, and longer ones still are scored only at so many points. */
enum { MAX_ORDERED = 12, MAX_SCORED = 64 };

uint64_t ladder_missing(const ResultPredicate *predicate, const Observation *observed,
                        Criterion criterion)
{
    Coverage coverage;
    predicate_score(predicate, observed, &coverage);
    return tally_missing(&coverage.of[criterion]);
}

static void bring_best_forward(Plan *plan, uint32_t place, const ResultPredicate *predicate,
                               const Observation *observed, Criterion criterion)
{
    uint64_t least = UINT64_MAX;
    for (uint32_t i = place; i < plan->count; i++) {
        Observation tried;
        observation_copy(&tried, observed);
        observation_add_vector(&tried, predicate->source->formula, plan->tests[i].vector);
        uint64_t missing = ladder_missing(predicate, &tried, criterion);
        observation_clear(&tried);
        if (missing < least) {
            least = missing;
            PlannedTest best = plan->tests[i];
            plan->tests[i] = plan->tests[place];
            plan->tests[place] = best;
        }
    }
}

Ladder *ladder_new(const ResultPredicate *predicate, const Observation *observed,
                   Criterion criterion)
{
    Plan *plan = plan_vectors(predicate, observed, criterion);
    Ladder *ladder = g_new(Ladder, 1);
    *ladder = (Ladder){plan, g_new0(uint64_t, plan->count + 1)};
    uint64_t missing = ladder_missing(predicate, observed, criterion);
    uint32_t stride = plan->count / MAX_SCORED + 1;
    Observation climbed;
    observation_copy(&climbed, observed);
    for (uint32_t count = 1; count <= plan->count; count++) {
        if (plan->count <= MAX_ORDERED)
            bring_best_forward(plan, count - 1, predicate, &climbed, criterion);
        observation_add_vector(&climbed, predicate->source->formula, plan->tests[count - 1].vector);
        bool scored = (plan->count - count) % stride == 0;
        ladder->gains[count] =
            scored ? missing - MIN(ladder_missing(predicate, &climbed, criterion), missing)
                   : ladder->gains[count - 1];
    }
    observation_clear(&climbed);
    return ladder;
}

void ladder_free(Ladder *ladder)
{
    plan_free(ladder->plan);
    g_free(ladder->gains);
    g_free(ladder);
}
