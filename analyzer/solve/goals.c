#include "solve/goals.h"

#include <math.h>

void goals_add(GArray *goals, TermId term, bool truth)
{
    Goal goal = {term, truth};
    g_array_append_val(goals, goal);
}

void goals_add_vector(GArray *goals, const Problem *problem, const char *vector)
{
    for (size_t i = 0; vector[i]; i++)
        if (vector[i] == 'T' || vector[i] == 'F')
            goals_add(goals, problem_clause(problem, i), vector[i] == 'T');
}

void goals_add_real(GArray *goals, Terms *terms)
{
    for (TermId id = 1; id < terms_count(terms); id++)
        if (terms_get(terms, id)->op == TERM_INPUT && terms_get(terms, id)->sort.kind == SORT_FLOAT)
            goals_add(goals, terms_binary(terms, TERM_EQUAL, id, id), true);
}

bool goals_hold(const Terms *terms, const GArray *goals, const uint64_t *inputs, Reading reading)
{
    g_autofree Value *values = g_new(Value, terms_count(terms));
    terms_evaluate(terms, inputs, values);
    for (guint i = 0; i < goals->len; i++) {
        Goal goal = g_array_index(goals, Goal, i);
        Value value = values[goal.term];
        value.bits = value.bits == goal.truth;
        if (!value_holds(value, reading))
            return false;
    }
    return true;
}

static bool is_small_whole(const Terms *terms, const Value *values, TermId id)
{
    if (!id || terms_get(terms, id)->sort.kind != SORT_FLOAT)
        return true;
    double number = sort_float_value(terms_get(terms, id)->sort, values[id].bits);
    return number == trunc(number) && fabs(number) < 1e15;
}

bool goals_round_nothing(const Terms *terms, const uint64_t *inputs)
{
    g_autofree Value *values = g_new(Value, terms_count(terms));
    terms_evaluate(terms, inputs, values);
    for (TermId id = 1; id < terms_count(terms); id++) {
        const Term *term = terms_get(terms, id);
        bool may_round =
            term->op == TERM_CONVERT || (term->op >= TERM_ADD && term->op <= TERM_DIVIDE);
        if (may_round && term->sort.kind == SORT_FLOAT &&
            !(is_small_whole(terms, values, id) &&
              is_small_whole(terms, values, term->operands[0]) &&
              is_small_whole(terms, values, term->operands[1])))
            return false;
    }
    return true;
}

typedef enum { START_ZERO, START_RISING, START_FALLING, START_LARGE, START_COUNT } Start;

/* Pointers start far apart, so that what they point to is unrelated. */
static uint64_t first_value(Sort sort, uint64_t rank, Start start)
{
    enum { SOME = 40 };
    if (sort.kind == SORT_POINTER)
        return rank << (sort.bits / 2);
    uint64_t number = start == START_ZERO      ? 0
                      : start == START_RISING  ? rank
                      : start == START_FALLING ? SOME - rank % SOME
                                               : rank * rank * SOME * SOME + 1;
    return sort.kind == SORT_FLOAT ? sort_float_bits(sort, (double)number) : number;
}

bool goals_search(const Terms *terms, const GArray *goals, uint64_t *inputs, Reading reading)
{
    for (Start start = START_ZERO; start < START_COUNT; start++) {
        uint64_t rank = 0;
        for (TermId id = 1; id < terms_count(terms); id++) {
            const Term *term = terms_get(terms, id);
            if (term->op == TERM_INPUT)
                inputs[id] = first_value(term->sort, ++rank, start) & sort_mask(term->sort);
        }
        if (search_inputs(terms, (const Goal *)goals->data, goals->len, inputs) ||
            (reading == READING_LENIENT && goals_hold(terms, goals, inputs, reading)))
            return true;
    }
    return false;
}

Answer goals_exhaust(const Terms *terms, const GArray *goals, uint64_t *inputs, Reading reading,
                     unsigned most_bits)
{
    TermId ids[EXHAUST_LAST_BITS];
    size_t count = 0;
    unsigned bits = 0;
    for (TermId id = 1; id < terms_count(terms); id++) {
        if (terms_get(terms, id)->op != TERM_INPUT)
            continue;
        bits += terms_get(terms, id)->sort.bits;
        if (bits > MIN(most_bits, EXHAUST_LAST_BITS))
            return ANSWER_UNKNOWN;
        ids[count++] = id;
    }
    for (uint64_t all = 0; all >> bits == 0; all++) {
        uint64_t rest = all;
        for (size_t i = 0; i < count; i++) {
            Sort sort = terms_get(terms, ids[i])->sort;
            inputs[ids[i]] = rest & sort_mask(sort);
            rest >>= sort.bits;
        }
        if (goals_hold(terms, goals, inputs, reading))
            return ANSWER_POSSIBLE;
    }
    return ANSWER_IMPOSSIBLE;
}

void goals_assert(Solver *solver, Terms *terms, const GArray *goals, Reading reading)
{
    for (guint i = 0; i < goals->len; i++) {
        Goal goal = g_array_index(goals, Goal, i);
        solver_assert(solver, goal.truth ? goal.term : terms_unary(terms, TERM_NOT, goal.term),
                      reading);
    }
}
