#include "solve/inputs.h"

#include "base/codec.h"
#include "solve/goals.h"
#include "solve/show.h"

#include <string.h>

/* About 150 simple clauses. The cost of a test set grows with the cube of this. */
enum { MAX_TERMS = 512 };

typedef struct {
    const Predicate *predicate;
    const char *vector;
    bool is_real;
    Cache *cache;
    Problem *problem;
    GArray *goals;
    GArray *inputs; /* uint64_t, by TermId */
} Finder;

/* Inputs are for the usual run, in which `a[i]` and `a[j]` are one if i and j are. */
static void drop_doubts(Problem *problem)
{
    Terms *sure = terms_new();
    g_autofree TermId *ids = g_new0(TermId, terms_count(problem->terms));
    for (TermId id = 1; id < terms_count(problem->terms); id++) {
        Term term = *terms_get(problem->terms, id);
        for (size_t i = 0; i < G_N_ELEMENTS(term.operands); i++)
            term.operands[i] = ids[term.operands[i]];
        ids[id] = term.op == TERM_UNSURE ? term.operands[0] : terms_add(sure, term);
    }
    for (guint i = 0; i < problem->clauses->len; i++)
        g_array_index(problem->clauses, TermId, i) = ids[problem_clause(problem, i)];
    for (guint i = 0; i < problem->facts->len; i++)
        g_array_index(problem->facts, Fact, i).term = ids[problem_fact(problem, i)->term];
    for (guint i = 0; i < problem->named_values->len; i++) {
        NamedValue *value = &g_array_index(problem->named_values, NamedValue, i);
        value->input = ids[value->input];
    }
    terms_free(problem->terms);
    problem->terms = sure;
}

static uint64_t *input_values(Finder *finder)
{
    g_array_set_size(finder->inputs, terms_count(finder->problem->terms));
    return (uint64_t *)finder->inputs->data;
}

static CacheKey question_key(const Finder *finder)
{
    g_autoptr(GByteArray) question = g_byte_array_new();
    write_bytes(question, finder->predicate->problem);
    write_text(question, finder->vector);
    write_number(question, finder->goals->len);
    return cache_key(question->data, question->len);
}

/* Returns the values of a model, or no bytes if none was found. */
static GBytes *ask_solver(Finder *finder)
{
    Terms *terms = finder->problem->terms;
    Solver *solver =
        solver_new(terms, finder->is_real ? FLOATS_REAL : FLOATS_IEEE, SOLVER_USUAL_BUDGET);
    goals_assert(solver, terms, finder->goals, READING_STRICT);
    g_autofree uint64_t *model = g_new0(uint64_t, terms_count(terms));
    Answer answer = solver_check(solver, model);
    if (answer == ANSWER_UNKNOWN)
        answer = goals_exhaust(terms, finder->goals, model, READING_STRICT, EXHAUST_LAST_BITS);
    solver_free(solver);
    GByteArray *out = g_byte_array_new();
    for (TermId id = 1; answer == ANSWER_POSSIBLE && id < terms_count(terms); id++)
        if (terms_get(terms, id)->op == TERM_INPUT)
            write_number(out, model[id]);
    return g_byte_array_free_to_bytes(out);
}

static void solve(Finder *finder)
{
    CacheKey key = question_key(finder);
    g_autoptr(GBytes) model = cache_get(finder->cache, key);
    if (!model && !solver_load(NULL))
        return;
    if (!model) {
        model = ask_solver(finder);
        cache_put(finder->cache, key, model);
    }
    Reader in = reader_of(model);
    const Terms *terms = finder->problem->terms;
    uint64_t *inputs = input_values(finder);
    for (TermId id = 1; id < terms_count(terms); id++)
        if (terms_get(terms, id)->op == TERM_INPUT)
            inputs[id] = read_number(&in) & sort_mask(terms_get(terms, id)->sort);
}

/* The pointer that an address is counted from. */
static TermId base_of(const Terms *terms, TermId address)
{
    for (;;) {
        const Term *term = terms_get(terms, address);
        if (term->op != TERM_ADD && term->op != TERM_SUBTRACT)
            return address;
        address = term->operands[0];
    }
}

static void require_not_null(Finder *finder, TermId pointer)
{
    TermId truth = terms_convert(finder->problem->terms, pointer, SORT_OF_TRUTH);
    for (guint i = 0; i < finder->goals->len; i++) {
        Goal goal = g_array_index(finder->goals, Goal, i);
        if (goal.term == truth && goal.truth)
            return;
    }
    goals_add(finder->goals, truth, true);
}

/* Which reads happen depends on the values, as in `p ? p->n : 0`. Adds a goal for each pointer that
 * is read through under the present ones. Returns whether any is new. */
static bool guard_reads(Finder *finder)
{
    Terms *terms = finder->problem->terms;
    uint32_t count = terms_count(terms);
    g_autofree Value *values = g_new(Value, count);
    g_autofree bool *is_evaluated = g_new0(bool, count);
    terms_evaluate(terms, input_values(finder), values);
    guint known = finder->goals->len;
    for (guint i = 0; i < known; i++)
        is_evaluated[g_array_index(finder->goals, Goal, i).term] = true;
    terms_mark_evaluated(terms, values, is_evaluated);
    for (TermId id = 1; id < count; id++) {
        Term term = *terms_get(terms, id);
        if (!is_evaluated[id] || term.op != TERM_INPUT)
            continue;
        if (term.input == INPUT_ADDRESS)
            require_not_null(finder, id);
        if (term.operands[0]) {
            require_not_null(finder, base_of(terms, term.operands[0]));
            require_not_null(finder, term.operands[0]);
        }
    }
    return finder->goals->len > known;
}

static bool holds(Finder *finder)
{
    return goals_hold(finder->problem->terms, finder->goals, input_values(finder), READING_STRICT);
}

static void prefer_enumerators(Finder *finder)
{
    const GArray *named = finder->problem->named_values;
    for (guint i = 0; i < named->len; i++) {
        NamedValue value = g_array_index(named, NamedValue, i);
        uint64_t *input = &input_values(finder)[value.input];
        uint64_t before = *input;
        if (problem_value_name(finder->problem, value.input, before))
            continue;
        *input = value.bits;
        if (!holds(finder))
            *input = before;
    }
}

static bool meet_goals(Finder *finder)
{
    const Terms *terms = finder->problem->terms;
    if (!holds(finder) && !goals_search(terms, finder->goals, input_values(finder), READING_STRICT))
        solve(finder);
    return holds(finder);
}

static bool find_values(Finder *finder)
{
    Terms *terms = finder->problem->terms;
    do {
        do {
            if (!meet_goals(finder))
                return false;
        } while (guard_reads(finder));
        search_tidy(terms, (const Goal *)finder->goals->data, finder->goals->len,
                    input_values(finder));
        prefer_enumerators(finder);
    } while (guard_reads(finder));
    return holds(finder);
}

/* The solver reads a double as a decimal of 15 digits, so that is what must be shown. */
static uint64_t as_decimal(Sort sort, uint64_t bits)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(text, sizeof text, "%.15g", sort_float_value(sort, bits));
    return sort_float_bits(sort, g_ascii_strtod(text, NULL));
}

/* In doubles, 0.1 + 0.2 is not 0.3. So the solver checks the inputs, as they will be shown. */
static bool holds_exactly(Finder *finder)
{
    Terms *terms = finder->problem->terms;
    g_autoptr(GArray) goals = g_array_copy(finder->goals);
    uint64_t *inputs = input_values(finder);
    for (TermId id = terms_count(terms) - 1; id > 0; id--) {
        Term term = *terms_get(terms, id);
        if (term.op != TERM_INPUT)
            continue;
        if (term.sort.kind == SORT_FLOAT)
            inputs[id] = as_decimal(term.sort, inputs[id]);
        TermId value = terms_constant(terms, term.sort, inputs[id]);
        goals_add(goals, terms_binary(terms, TERM_EQUAL, id, value), true);
    }
    Solver *solver = solver_new(terms, FLOATS_REAL, SOLVER_USUAL_BUDGET);
    goals_assert(solver, terms, goals, READING_STRICT);
    Answer answer = solver_check(solver, NULL);
    solver_free(solver);
    return answer == ANSWER_POSSIBLE;
}

static bool find_real_values(Finder *finder)
{
    goals_add_real(finder->goals, finder->problem->terms);
    if (find_values(finder) && (goals_round_nothing(finder->problem->terms, input_values(finder)) ||
                                holds_exactly(finder)))
        return true;
    solve(finder);
    return holds_exactly(finder);
}

GArray *inputs_find(const Predicate *predicate, const char *vector, bool is_real, Cache *cache)
{
    Problem *problem = predicate->problem
                           ? problem_decode(predicate->problem, predicate->formula->clause_count)
                           : NULL;
    if (!problem || terms_count(problem->terms) > MAX_TERMS) {
        problem_free(problem);
        return NULL;
    }
    drop_doubts(problem);
    g_autoptr(GArray) goals = g_array_new(FALSE, FALSE, sizeof(Goal));
    g_autoptr(GArray) values = g_array_new(FALSE, TRUE, sizeof(uint64_t));
    Finder finder = {predicate, vector, is_real, cache, problem, goals, values};
    goals_add_vector(goals, problem, vector);
    for (guint i = 0; i < problem->facts->len; i++)
        goals_add(goals, problem_fact(problem, i)->term, true);
    GArray *inputs = !problem->unreachable && (is_real ? find_real_values : find_values)(&finder)
                         ? show_inputs(predicate, problem, vector, input_values(&finder), is_real)
                         : NULL;
    problem_free(problem);
    return inputs;
}

char *inputs_text(const GArray *inputs)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; inputs && i < inputs->len; i++) {
        const TestInput *input = &g_array_index(inputs, TestInput, i);
        g_string_append_printf(text, "%s%s %s%s", i ? ", " : "", input->name,
                               input->is_condition ? "" : "= ", input->value);
    }
    return g_string_free(text, FALSE);
}
