#include "partition/find/bounds.h"

#include "partition/number.h"

#include <math.h>

static const Bounds ANY = {-INFINITY, INFINITY};

TermId cell_behind(const Terms *terms, size_t cell_count, TermId id)
{
    const Term *term = terms_get(terms, id);
    if (term->op != TERM_CONVERT)
        return id < cell_count ? id : 0;
    Sort from = terms_get(terms, term->operands[0])->sort;
    bool is_exact = from.bits < term->sort.bits &&
                    (from.kind == term->sort.kind || term->sort.kind == SORT_FLOAT ||
                     (from.kind != SORT_FLOAT && term->sort.kind == SORT_SIGNED));
    return is_exact && term->operands[0] < cell_count ? term->operands[0] : 0;
}

static void confine(const Terms *terms, size_t cell_count, Goal goal, Bounds *bounds)
{
    const Term *term = terms_get(terms, goal.term);
    if (term->op != TERM_LESS && term->op != TERM_LESS_EQUAL)
        return;
    bool limit_is_second = terms_get(terms, term->operands[1])->op == TERM_CONSTANT;
    const Term *limit = terms_get(terms, term->operands[limit_is_second]);
    TermId cell = cell_behind(terms, cell_count, term->operands[!limit_is_second]);
    if (limit->op != TERM_CONSTANT || !cell)
        return;
    long double number = number_from_bits(limit->sort, limit->value);
    bool is_upper = limit_is_second == goal.truth;
    Sort sort = terms_get(terms, cell)->sort;
    uint64_t bits = number_bits(sort, number);
    if ((term->op == TERM_LESS) == goal.truth && number_from_bits(sort, bits) == number)
        number = number_from_bits(sort, number_step(sort, bits, is_upper ? -1 : 1));
    if (is_upper)
        bounds[cell].high = MIN(bounds[cell].high, number);
    else
        bounds[cell].low = MAX(bounds[cell].low, number);
}

/* Rounding keeps order, so the results at the corners enclose all others. */
static Bounds calculate(TermOperator op, Bounds left, Bounds right)
{
    if (op == TERM_DIVIDE && right.low <= 0 && right.high >= 0)
        return left.low == 0 && left.high == 0 ? left : ANY;
    Bounds result = {INFINITY, -INFINITY};
    for (int corner = 0; corner < 4; corner++) {
        double a = (double)(corner & 1 ? left.low : left.high);
        double b = (double)(corner & 2 ? right.low : right.high);
        double value = op == TERM_ADD        ? a + b
                       : op == TERM_SUBTRACT ? a - b
                       : op == TERM_MULTIPLY ? a * b
                                             : a / b;
        if (isnan(value))
            return ANY;
        result = (Bounds){MIN(result.low, value), MAX(result.high, value)};
    }
    return result;
}

static Bounds bounds_of(const Terms *terms, const Term *term, const Bounds *bounds)
{
    if (term->op == TERM_CONSTANT)
        return (Bounds){number_from_bits(term->sort, term->value),
                        number_from_bits(term->sort, term->value)};
    if (term->sort.kind != SORT_FLOAT || term->sort.bits != 64)
        return ANY;
    if (term->op == TERM_CONVERT && terms_get(terms, term->operands[0])->op == TERM_INPUT)
        return bounds[term->operands[0]];
    return term->op >= TERM_ADD && term->op <= TERM_DIVIDE
               ? calculate(term->op, bounds[term->operands[0]], bounds[term->operands[1]])
               : ANY;
}

Bounds *bounds_find(const Terms *terms, size_t cell_count, const GArray *goals)
{
    Bounds *bounds = g_new0(Bounds, terms_count(terms));
    for (TermId cell = 1; cell < cell_count; cell++) {
        Sort sort = terms_get(terms, cell)->sort;
        bounds[cell] = (Bounds){number_from_bits(sort, number_bits(sort, -INFINITY)),
                                number_from_bits(sort, number_bits(sort, INFINITY))};
    }
    for (guint i = 0; i < goals->len; i++)
        confine(terms, cell_count, g_array_index(goals, Goal, i), bounds);
    for (TermId id = (TermId)cell_count; id < terms_count(terms); id++)
        bounds[id] = bounds_of(terms, terms_get(terms, id), bounds);
    return bounds;
}
