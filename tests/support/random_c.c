#include "support/random_c.h"

#include <limits.h>

enum { MOST_CLAUSES = 9, WIDE_GROUPS = 13 };

typedef struct {
    GRand *random;
    RandomFunction *function;
} Maker;

static unsigned pick(Maker *maker, unsigned count)
{
    return (unsigned)g_rand_int_range(maker->random, 0, (int)count);
}

static Term *term_new(TermKind kind, Term *left, Term *right)
{
    Term *term = g_new(Term, 1);
    *term = (Term){.kind = kind, .left = left, .right = right};
    return term;
}

static RandomPredicate *predicate_new(Maker *maker)
{
    RandomPredicate *predicate = g_new0(RandomPredicate, 1);
    predicate->vectors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_ptr_array_add(maker->function->predicates, predicate);
    return predicate;
}

static Term *make_tree(Maker *maker, RandomPredicate *predicate, unsigned clauses, bool constants);

static Term *make_operator(Maker *maker, RandomPredicate *predicate, TermKind kind,
                           unsigned clauses, bool constants)
{
    /* With a constant operand, `^` and its kin are arithmetic and no logical operators. */
    constants = constants && kind <= TERM_OR;
    unsigned on_left = 1 + pick(maker, clauses - 1);
    Term *left = make_tree(maker, predicate, on_left, constants);
    return term_new(kind, left, make_tree(maker, predicate, clauses - on_left, constants));
}

static Term *make_clause(Maker *maker, RandomPredicate *predicate)
{
    Term *term = term_new(TERM_INPUT, NULL, NULL);
    term->letter = predicate->clause_count++;
    RandomFunction *function = maker->function;
    if (function->shape == SHAPE_NESTED && function->predicates->len < 4 && pick(maker, 3) == 0) {
        term->kind = TERM_NESTED;
        term->inner = predicate_new(maker);
        term->inner->root =
            make_operator(maker, term->inner, TERM_AND + pick(maker, 2), 2 + pick(maker, 3), true);
    } else {
        term->value = function->input_count++;
    }
    return term;
}

static Term *make_tree(Maker *maker, RandomPredicate *predicate, unsigned clauses, bool constants)
{
    Term *term;
    if (clauses == 1) {
        term = make_clause(maker, predicate);
    } else {
        TermKind kind = pick(maker, 4) ? TERM_AND + pick(maker, 2) : TERM_BIT_AND + pick(maker, 5);
        term = make_operator(maker, predicate, kind, clauses, constants);
    }
    if (constants && pick(maker, 20) == 0) {
        Term *constant = term_new(TERM_CONSTANT, NULL, NULL);
        constant->value = pick(maker, 2);
        TermKind kind = TERM_AND + pick(maker, 2);
        term = pick(maker, 2) ? term_new(kind, constant, term) : term_new(kind, term, constant);
    }
    return pick(maker, 4) == 0 ? term_new(TERM_NOT, term, NULL) : term;
}

/* Each group at least doubles the paths: `a || b` is true in two ways, and `a && b` false. */
static Term *make_wide(Maker *maker, RandomPredicate *predicate)
{
    TermKind chain = TERM_AND + pick(maker, 2);
    TermKind group = chain == TERM_AND ? TERM_OR : TERM_AND;
    Term *term = make_tree(maker, predicate, 1 + pick(maker, 4), false);
    for (unsigned i = 0; i < WIDE_GROUPS; i++) {
        Term *next = make_operator(maker, predicate, group, 2 + pick(maker, 3), false);
        term = term_new(pick(maker, 8) ? chain : TERM_BIT_AND + pick(maker, 5), term, next);
    }
    return term;
}

static void term_free(Term *term)
{
    if (!term)
        return;
    term_free(term->left);
    term_free(term->right);
    g_free(term);
}

static void predicate_free(void *data)
{
    RandomPredicate *predicate = data;
    term_free(predicate->root);
    g_hash_table_unref(predicate->vectors);
    g_free(predicate);
}

RandomFunction *random_function_new(GRand *random, Shape shape)
{
    RandomFunction *function = g_new0(RandomFunction, 1);
    function->shape = shape;
    function->predicates = g_ptr_array_new_with_free_func(predicate_free);
    function->dies_on = g_rand_boolean(random);
    Maker maker = {random, function};
    RandomPredicate *predicate = predicate_new(&maker);
    predicate->root = shape == SHAPE_WIDE
                          ? make_wide(&maker, predicate)
                          : make_tree(&maker, predicate, 1 + pick(&maker, MOST_CLAUSES), true);
    return function;
}

void random_function_free(RandomFunction *function)
{
    g_ptr_array_unref(function->predicates);
    g_free(function);
}

static bool apply(TermKind kind, bool left, bool right)
{
    switch (kind) {
    case TERM_AND:
    case TERM_BIT_AND:
        return left && right;
    case TERM_OR:
    case TERM_BIT_OR:
        return left || right;
    case TERM_EQUAL:
        return left == right;
    default:
        return left != right;
    }
}

static bool run_predicate(RandomPredicate *predicate, const char *inputs, bool *evaluated);

static bool run_term(const Term *term, const char *inputs, bool *evaluated, char *vector)
{
    if (term->kind == TERM_CONSTANT)
        return term->value;
    if (term->kind == TERM_INPUT)
        evaluated[term->value] = true;
    if (term->kind <= TERM_NESTED) {
        bool value = term->inner ? run_predicate(term->inner, inputs, evaluated)
                                 : inputs[term->value] == 'T';
        vector[term->letter] = value ? 'T' : 'F';
        return value;
    }
    bool left = run_term(term->left, inputs, evaluated, vector);
    if (term->kind == TERM_NOT)
        return !left;
    if (term->kind == (left ? TERM_OR : TERM_AND))
        return left;
    return apply(term->kind, left, run_term(term->right, inputs, evaluated, vector));
}

static bool run_predicate(RandomPredicate *predicate, const char *inputs, bool *evaluated)
{
    char *vector = g_strnfill(predicate->clause_count, '-');
    bool result = run_term(predicate->root, inputs, evaluated, vector);
    g_hash_table_add(predicate->vectors, vector);
    return result;
}

bool random_function_run(RandomFunction *function, const char *inputs, bool *evaluated)
{
    return run_predicate(function->predicates->pdata[0], inputs, evaluated);
}

typedef struct {
    int first;
    int last;
    bool allowed;
} Period;

static Period period_of(const Term *term, const int *place)
{
    if (!term || term->kind == TERM_CONSTANT ||
        (term->kind == TERM_INPUT && place[term->value] < 0))
        return (Period){INT_MAX, -1, true};
    if (term->kind == TERM_INPUT)
        return (Period){place[term->value], place[term->value], true};
    if (term->kind == TERM_NESTED)
        return period_of(term->inner->root, place);
    Period left = period_of(term->left, place);
    Period right = period_of(term->right, place);
    bool sequenced = term->kind == TERM_AND || term->kind == TERM_OR;
    return (Period){MIN(left.first, right.first), MAX(left.last, right.last),
                    left.allowed && right.allowed && (!sequenced || left.last < right.first)};
}

bool random_function_allows_order(const RandomFunction *function, const int *place)
{
    const RandomPredicate *outermost = function->predicates->pdata[0];
    return period_of(outermost->root, place).allowed;
}

/* Returns the set of pairs that the term can give, as the bit 2 * before + after, where `after` is
 * its value once the clause `flipped` is flipped. Unevaluated clauses range over both values. */
static unsigned outcomes(const Term *term, const char *vector, unsigned flipped)
{
    enum { STAYS_FALSE = 1, RISES = 2, FALLS = 4, STAYS_TRUE = 8 };
    if (term->kind == TERM_CONSTANT)
        return term->value ? STAYS_TRUE : STAYS_FALSE;
    if (term->kind <= TERM_NESTED) {
        char value = vector[term->letter];
        if (value == '-')
            return STAYS_FALSE | STAYS_TRUE;
        if (term->letter == flipped)
            return value == 'T' ? FALLS : RISES;
        return value == 'T' ? STAYS_TRUE : STAYS_FALSE;
    }
    bool is_not = term->kind == TERM_NOT;
    TermKind kind = is_not ? TERM_XOR : term->kind;
    unsigned left = outcomes(term->left, vector, flipped);
    unsigned right = is_not ? STAYS_TRUE : outcomes(term->right, vector, flipped);
    unsigned set = 0;
    for (unsigned l = 0; l < 4; l++)
        for (unsigned r = 0; r < 4; r++)
            if (left >> l & right >> r & 1)
                set |= 1U << (2 * apply(kind, l & 2, r & 2) + apply(kind, l & 1, r & 1));
    return set;
}

TrueScore random_predicate_score(const RandomPredicate *predicate)
{
    TrueScore score = {0};
    bool results[2] = {false};
    g_autofree const char **vectors =
        (const char **)g_hash_table_get_keys_as_array(predicate->vectors, NULL);
    for (unsigned clause = 0; clause < predicate->clause_count; clause++) {
        bool seen[2] = {false};
        bool gave[2][2] = {{false}};
        for (const char **vector = vectors; *vector; vector++) {
            unsigned set = outcomes(predicate->root, *vector, clause);
            bool result = set >= 4;
            results[result] = true;
            if ((*vector)[clause] == '-')
                continue;
            bool value = (*vector)[clause] == 'T';
            seen[value] = true;
            gave[value][result] |= (set & 6) != 0;
        }
        unsigned determining = gave[0][0] || gave[0][1] || gave[1][0] || gave[1][1];
        bool both = (gave[0][0] || gave[0][1]) && (gave[1][0] || gave[1][1]);
        bool pair = (gave[0][0] && gave[1][1]) || (gave[0][1] && gave[1][0]);
        score.cc += (unsigned)seen[0] + seen[1];
        score.gacc += determining + both;
        score.cacc += determining + pair;
    }
    score.pc = (unsigned)results[0] + results[1];
    return score;
}
