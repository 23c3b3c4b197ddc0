/* A quick construction gives a valid set. Most often a lower bound proves it minimal; where none
 * does and the formula is small enough to list, an exact search follows. */
#include "logic/test_set.h"

#include "logic/cover.h"
#include "logic/diagram.h"
#include "logic/pair_search.h"
#include "logic/scratch.h"
#include "logic/tree.h"
#include "logic/vector.h"

/* The exact searches take formulas of up to so many vectors, and so many vectors times nodes. */
enum { COVER_LIMIT = 65536, PAIR_LIMIT = 16384, LISTING_WORK = 4000000 };

typedef struct {
    const Formula *formula;
    const Evidence *evidence;
    const bool *waived;
    Census seen;
    Census possible;
    /* NULL where the formula is taken as a tree in which all is possible. */
    Diagram *diagram;
    VectorSet *tests;
    /* Working space, each with one more element than there are clauses. */
    char *row;
    char *vector;
    uint8_t *shown;
} Design;

static VectorSet *list_candidates(const Design *design, uint32_t limit)
{
    limit = MIN(limit, LISTING_WORK / design->formula->node_count);
    return evidence_possible_vectors(design->formula, design->evidence, limit);
}

static bool add_combinations(Design *design)
{
    uint64_t count = design->possible.vector_count;
    if (count - design->seen.vector_count > TEST_SET_MAX_COMBINATIONS)
        return false;
    VectorSet *all = design->diagram ? diagram_vectors(design->diagram)
                                     : formula_vectors(design->formula, (uint32_t)count);
    for (uint32_t i = 0; i < all->count; i++) {
        if (!vector_set_has(design->evidence->seen, vector_set_at(all, i)))
            vector_set_add(design->tests, vector_set_at(all, i));
    }
    vector_set_free(all);
    return true;
}

/* Writes a row, and the vector that it runs as, that meets one of the needs at least. */
static void choose_vector(Design *design, const Needs *needs)
{
    if (design->diagram)
        diagram_good_row(design->diagram, needs, design->row);
    else
        tree_best_row(design->formula, needs, design->row);
    vector_from_row(design->formula, design->row, design->vector);
}

static void add_greedily(Design *design, const Needs *needs)
{
    SCRATCH(Need, items, needs->count);
    Needs open = {memcpy(items, needs->items, needs->count * sizeof(Need)), needs->count,
                  needs->criterion};
    while (open.count) {
        choose_vector(design, &open);
        bool is_new = vector_set_add(design->tests, design->vector);
        g_assert(is_new);
        needs_shown_by(design->formula, design->vector, design->shown);
        needs_drop_met(&open, design->shown);
    }
}

static bool add_cover(Design *design, const Needs *needs)
{
    add_greedily(design, needs);
    uint32_t bound = needs_lower_bound(needs, design->formula);
    if (design->tests->count == bound)
        return true;
    VectorSet *candidates = list_candidates(design, COVER_LIMIT);
    bool is_minimal =
        candidates && cover_minimize(design->formula, needs, candidates, bound, design->tests);
    vector_set_free(candidates);
    return is_minimal;
}

/* Adds the design's vector to the tests, and a copy to `sources`, unless it is known. */
static void add_source(Design *design, GPtrArray *sources)
{
    if (!vector_set_has(design->evidence->seen, design->vector) &&
        vector_set_add(design->tests, design->vector))
        g_ptr_array_add(sources, g_strdup(design->vector));
}

/* Adds the design's row with one clause flipped, if that is possible. */
static bool add_flipped(Design *design, uint32_t clause, GPtrArray *sources)
{
    char value = design->row[clause];
    design->row[clause] = value == 'T' ? 'F' : 'T';
    vector_from_row(design->formula, design->row, design->vector);
    design->row[clause] = value;
    if (!evidence_allows(design->evidence, design->vector))
        return false;
    add_source(design, sources);
    return true;
}

/* Completes, with one vector each, the open clauses that determine `source`. */
static void pair_with(Design *design, const char *source, uint8_t *goals, GPtrArray *sources)
{
    needs_shown_by(design->formula, source, design->shown);
    bool has_row = false;
    for (uint32_t clause = 0; clause < design->formula->clause_count; clause++) {
        if (!goals[clause] || !(design->shown[clause] & MARKS_GAVE))
            continue;
        if (!has_row)
            tree_fill_row(design->formula, source, design->row);
        has_row = true;
        if (goals[clause] == 1 || add_flipped(design, clause, sources))
            goals[clause] = 0;
    }
}

static void start_clause(Design *design, uint32_t clause, uint8_t goal, GPtrArray *sources)
{
    if (goal == 2 && design->diagram) {
        diagram_pair_row(design->diagram, clause, design->row);
        vector_from_row(design->formula, design->row, design->vector);
    } else {
        choose_vector(design, &(Needs){&(Need){clause, MARKS_GAVE}, 1, CRITERION_GACC});
    }
    add_source(design, sources);
    if (goal == 2)
        add_flipped(design, clause, sources);
}

/* From nothing, this gives a tree of n clauses its n + 1 vectors. */
static void add_by_flipping(Design *design, const uint8_t *all_goals)
{
    uint32_t width = design->formula->clause_count;
    g_autofree uint8_t *goals = g_memdup2(all_goals, width);
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func(g_free);
    for (uint32_t i = 0; i < vector_set_count(design->evidence->seen); i++)
        pair_with(design, vector_set_at(design->evidence->seen, i), goals, sources);
    for (uint32_t clause = 0, next = 0; clause < width; clause++) {
        while (next < sources->len)
            pair_with(design, sources->pdata[next++], goals, sources);
        if (goals[clause])
            start_clause(design, clause, goals[clause], sources);
        goals[clause] = 0;
    }
}

static bool add_pairs(Design *design, const Needs *needs)
{
    SCRATCH(uint8_t, points, design->formula->clause_count);
    PairGoals goals = {design->formula, design->evidence->seen, points, 0};
    for (uint32_t clause = 0; clause < design->formula->clause_count; clause++) {
        uint8_t met = marks_points(design->seen.marks[clause], CRITERION_RACC);
        uint8_t total = marks_points(design->possible.marks[clause], CRITERION_RACC);
        goals.paired_count += met == 2;
        if (met < total && !(design->waived && design->waived[clause]))
            points[clause] = total;
    }
    add_by_flipping(design, points);
    uint32_t by_marks = needs_lower_bound(needs, design->formula);
    uint32_t by_pairs = pair_search_lower_bound(&goals);
    uint32_t bound = MAX(by_marks, by_pairs);
    if (design->tests->count == bound)
        return true;
    VectorSet *candidates = list_candidates(design, PAIR_LIMIT);
    bool is_minimal = candidates && pair_search_minimize(&goals, candidates, bound, design->tests);
    vector_set_free(candidates);
    return is_minimal;
}

static void fill_set(Design *design, Criterion criterion, TestSet *set)
{
    census_of_seen(&design->seen, design->formula, design->evidence);
    if (design->diagram)
        diagram_census(design->diagram, &design->possible);
    else
        tree_census(&design->possible, design->formula);
    census_include(&design->possible, &design->seen, design->formula->clause_count);
    if (criterion == CRITERION_COC) {
        set->minimal = set->complete = add_combinations(design);
        return;
    }
    Needs needs =
        needs_list(design->formula, criterion, &design->seen, &design->possible, design->waived);
    set->minimal =
        criterion == CRITERION_RACC ? add_pairs(design, &needs) : add_cover(design, &needs);
    set->complete = true;
    g_free(needs.items);
}

/* For a tree whose impossible vectors were too much for the budget: keeps what it can of the set
 * that would do if all were possible. */
static TestSet *complete_hopefully(const Formula *formula, Criterion criterion,
                                   const Evidence *evidence, const bool *waived)
{
    Evidence hopeful = *evidence;
    hopeful.impossible = NULL;
    TestSet *set = test_set_complete(formula, criterion, &hopeful, waived);
    VectorSet all = set->vectors;
    set->vectors = (VectorSet){.width = all.width};
    for (uint32_t i = 0; i < all.count; i++) {
        if (evidence_allows(evidence, vector_set_at(&all, i)))
            vector_set_add(&set->vectors, vector_set_at(&all, i));
    }
    if (set->vectors.count < all.count)
        set->minimal = set->complete = false;
    vector_set_clear(&all);
    return set;
}

TestSet *test_set_complete(const Formula *formula, Criterion criterion, const Evidence *evidence,
                           const bool *waived)
{
    uint32_t width = formula->clause_count;
    bool is_measured = !(evidence->marks && criteria[criterion].needs_vectors);
    bool is_tree = formula_is_tree(formula);
    bool needs_diagram = is_measured && (!is_tree || vector_set_count(evidence->impossible));
    Diagram *diagram = needs_diagram ? diagram_new(formula, evidence) : NULL;
    if (needs_diagram && !diagram && is_tree)
        return complete_hopefully(formula, criterion, evidence, waived);
    TestSet *set = g_new0(TestSet, 1);
    set->vectors.width = width;
    if (!is_measured || (needs_diagram && !diagram))
        return set;

    SCRATCH(uint8_t, marks, 3 * width + 1);
    SCRATCH(char, text, 2 * width + 2);
    Design design = {
        .formula = formula,
        .evidence = evidence,
        .waived = waived,
        .seen = {.marks = marks},
        .possible = {.marks = marks + width},
        .diagram = diagram,
        .tests = &set->vectors,
        .row = text,
        .vector = text + width + 1,
        .shown = marks + 2 * width,
    };
    fill_set(&design, criterion, set);
    diagram_free(diagram);
    return set;
}

void test_set_free(TestSet *set)
{
    if (!set)
        return;
    vector_set_clear(&set->vectors);
    g_free(set);
}
