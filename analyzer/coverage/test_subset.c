/* A fact is a vector that a predicate observed or, for a wide one, a mark or a result. Tests are
 * chosen greedily until they have every fact, and then those that the criterion can spare go. */
#include "coverage/attribution.h"

#include "coverage/result/scoring.h"

typedef struct {
    const Result *result;
    /* For each predicate, its first fact; and for each fact, its predicate. */
    uint32_t *first_fact;
    GArray *owners;
    /* For each test, its facts in order. */
    GPtrArray *facts;
    /* For each fact, how many chosen tests have it. */
    uint32_t *holders;
} Facts;

static uint32_t fact_count(const Observation *observed)
{
    return observed->marks ? observed->vectors.width * MARK_COUNT + 2 : observed->vectors.count;
}

/* For a wide predicate: the byte that holds the fact. Its bit is `fact % MARK_COUNT`. */
static uint8_t *fact_byte(Observation *observed, uint32_t fact)
{
    uint32_t clause = fact / MARK_COUNT;
    return clause < observed->vectors.width ? &observed->marks[clause] : &observed->results;
}

static void add_facts(GArray *facts, uint32_t first, const Observation *all, Observation *seen)
{
    for (uint32_t i = 0; i < fact_count(seen); i++) {
        int64_t index = i;
        if (!seen->marks)
            index = observation_find(all, vector_set_at(&seen->vectors, i));
        else if (!(*fact_byte(seen, i) >> i % MARK_COUNT & 1))
            continue;
        uint32_t fact = first + (uint32_t)index;
        if (index >= 0)
            g_array_append_val(facts, fact);
    }
}

static Facts gather_facts(const Result *result)
{
    Facts facts = {result, g_new(uint32_t, result->predicates->len),
                   g_array_new(FALSE, FALSE, sizeof(uint32_t)),
                   g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref), NULL};
    for (uint32_t i = 0; i < attribution_test_count(result); i++)
        g_ptr_array_add(facts.facts, g_array_new(FALSE, FALSE, sizeof(uint32_t)));
    for (uint32_t i = 0; i < result->predicates->len; i++) {
        const ResultPredicate *predicate = result_predicate(result, i);
        facts.first_fact[i] = facts.owners->len;
        for (uint32_t j = 0; j < fact_count(&predicate->observed); j++)
            g_array_append_val(facts.owners, i);
        g_autoptr(GArray) witnesses = attribution_witnesses(result, predicate);
        for (guint j = 0; j < witnesses->len; j++) {
            Witness *witness = &g_array_index(witnesses, Witness, j);
            add_facts(facts.facts->pdata[witness->test], facts.first_fact[i], &predicate->observed,
                      &witness->observed);
        }
    }
    facts.holders = g_new0(uint32_t, facts.owners->len);
    return facts;
}

static void hold(Facts *facts, uint32_t test, int change)
{
    const GArray *own = facts->facts->pdata[test];
    for (guint i = 0; i < own->len; i++)
        facts->holders[g_array_index(own, uint32_t, i)] += (uint32_t)change;
}

static uint32_t count_new_facts(const Facts *facts, uint32_t test)
{
    const GArray *own = facts->facts->pdata[test];
    uint32_t count = 0;
    for (guint i = 0; i < own->len; i++)
        count += facts->holders[g_array_index(own, uint32_t, i)] == 0;
    return count;
}

/* What a test adds can only shrink, so only the leader's count needs to be brought up to date. */
static GArray *choose_greedily(Facts *facts)
{
    GArray *chosen = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autofree uint32_t *adds = g_new(uint32_t, facts->facts->len);
    uint32_t most = 0;
    for (uint32_t test = 0; test < facts->facts->len; test++) {
        adds[test] = count_new_facts(facts, test);
        most = MAX(most, adds[test]);
    }
    while (most > 0) {
        uint32_t next = 0;
        for (uint32_t test = 0; test < facts->facts->len; test++) {
            if (adds[test] == most && (adds[test] = count_new_facts(facts, test)) == most) {
                hold(facts, test, 1);
                g_array_append_val(chosen, test);
                adds[test] = 0;
            }
            next = MAX(next, adds[test]);
        }
        most = next;
    }
    return chosen;
}

/* What the chosen tests meet of one predicate. */
static uint64_t count_met(const Facts *facts, uint32_t index)
{
    const ResultPredicate *predicate = result_predicate(facts->result, index);
    Observation held;
    observation_init(&held, predicate);
    for (uint32_t i = 0; i < fact_count(&predicate->observed); i++) {
        if (!facts->holders[facts->first_fact[index] + i])
            continue;
        if (held.marks)
            *fact_byte(&held, i) |= (uint8_t)(1 << i % MARK_COUNT);
        else
            vector_set_add(&held.vectors, vector_set_at(&predicate->observed.vectors, i));
    }
    Coverage coverage = {0};
    if (!observation_is_empty(&held))
        predicate_score(predicate, &held, &coverage);
    observation_clear(&held);
    return coverage.of[facts->result->criterion].met;
}

static bool drop_if_spare(Facts *facts, uint32_t test, const uint64_t *met)
{
    const GArray *own = facts->facts->pdata[test];
    hold(facts, test, -1);
    for (guint i = 0; i < own->len; i++) {
        uint32_t fact = g_array_index(own, uint32_t, i);
        uint32_t predicate = g_array_index(facts->owners, uint32_t, fact);
        if (!facts->holders[fact] && count_met(facts, predicate) < met[predicate]) {
            hold(facts, test, 1);
            return false;
        }
    }
    return true;
}

TestSubset *attribution_subset(const Result *result)
{
    TestSubset *subset = g_new0(TestSubset, 1);
    Facts facts = gather_facts(result);
    g_autoptr(GArray) chosen = choose_greedily(&facts);
    g_autofree uint64_t *met = g_new(uint64_t, result->predicates->len);
    for (uint32_t i = 0; i < result->predicates->len; i++) {
        met[i] = count_met(&facts, i);
        subset->met += met[i];
    }
    subset->names = g_ptr_array_new();
    for (guint i = chosen->len; i-- > 0;) {
        uint32_t test = g_array_index(chosen, uint32_t, i);
        if (!drop_if_spare(&facts, test, met))
            g_ptr_array_insert(subset->names, 0,
                               g_array_index(result->store->tests, StoredTest, test).name);
    }
    g_free(facts.first_fact);
    g_array_unref(facts.owners);
    g_ptr_array_unref(facts.facts);
    g_free(facts.holders);
    return subset;
}

void test_subset_free(TestSubset *subset)
{
    g_ptr_array_unref(subset->names);
    g_free(subset);
}
