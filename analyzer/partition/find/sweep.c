#include "partition/find/sweep.h"

#include "partition/find/bounds.h"
#include "partition/find/reduce.h"
#include "partition/number.h"

#include <math.h>

/* Returns the one cell, and gathers its limits; or returns 0. */
static TermId find_limits(const Terms *terms, size_t cell_count, GArray *limits)
{
    TermId cell = 0;
    for (TermId id = (TermId)cell_count; id < terms_count(terms); id++) {
        const Term *term = terms_get(terms, id);
        bool is_logic = term->op == TERM_NOT || term->op == TERM_AND || term->op == TERM_OR;
        if (is_logic && (term->operands[0] < cell_count ||
                         (term->operands[1] && term->operands[1] < cell_count)))
            return 0;
        if (is_logic || term->op == TERM_CONSTANT || cell_behind(terms, cell_count, id))
            continue;
        if (term->op < TERM_EQUAL || term->op > TERM_LESS_EQUAL)
            return 0;
        bool limit_is_second = terms_get(terms, term->operands[1])->op == TERM_CONSTANT;
        const Term *limit = terms_get(terms, term->operands[limit_is_second]);
        TermId compared = cell_behind(terms, cell_count, term->operands[!limit_is_second]);
        if (limit->op != TERM_CONSTANT || !compared || (cell && compared != cell))
            return 0;
        cell = compared;
        g_array_append_vals(limits, &(long double){number_from_bits(limit->sort, limit->value)}, 1);
    }
    return cell;
}

static bool all_hold(const Terms *terms, size_t cell_count, const GArray *goals, Value *values)
{
    TermId id = (TermId)cell_count;
    for (guint i = 0; i < goals->len; i++) {
        Goal goal = g_array_index(goals, Goal, i);
        for (; id <= goal.term; id++)
            values[id] = term_apply(terms, terms_get(terms, id), values);
        if (!values[goal.term].is_defined || values[goal.term].bits != goal.truth)
            return false;
    }
    return true;
}

Answer sweep_cell(const Terms *terms, size_t cell_count, const GArray *goals, uint64_t *cells)
{
    g_autoptr(GArray) limits = g_array_new(FALSE, FALSE, sizeof(long double));
    TermId cell = find_limits(terms, cell_count, limits);
    for (guint i = 0; i < goals->len; i++)
        cell = g_array_index(goals, Goal, i).term < cell_count ? 0 : cell;
    if (!cell)
        return ANSWER_UNKNOWN;
    Sort sort = terms_get(terms, cell)->sort;
    g_autofree Value *values = g_new0(Value, terms_count(terms));
    for (guint i = 0; i <= 3 * limits->len; i++) {
        if (i > 0) {
            uint64_t bits = number_bits(sort, g_array_index(limits, long double, (i - 1) / 3));
            cells[cell] = i % 3 == 1 ? bits : number_step(sort, bits, i % 3 ? 1 : -1);
        }
        values[cell] = (Value){cells[cell], true, true};
        if (all_hold(terms, cell_count, goals, values))
            return ANSWER_POSSIBLE;
    }
    return ANSWER_IMPOSSIBLE;
}

/* Returns the cells that the goals read. The caller frees them. */
static GArray *cells_read(const Terms *terms, size_t cell_count, const GArray *goals)
{
    g_autofree uint32_t *parts = g_new(uint32_t, cell_count);
    g_ptr_array_unref(conjuncts_separate(terms, cell_count, goals, parts));
    GArray *read = g_array_new(FALSE, FALSE, sizeof(TermId));
    for (TermId cell = 1; cell < cell_count; cell++)
        if (parts[cell])
            g_array_append_val(read, cell);
    return read;
}

Answer sweep_box(const Terms *terms, size_t cell_count, const GArray *goals, uint64_t *cells)
{
    static const long double most_points = 1 << 16;
    g_autofree Bounds *bounds = bounds_find(terms, cell_count, goals);
    g_autoptr(GArray) read = cells_read(terms, cell_count, goals);
    long double count = 1;
    for (guint i = 0; i < read->len; i++) {
        TermId cell = g_array_index(read, TermId, i);
        bounds[cell] = (Bounds){ceill(bounds[cell].low), floorl(bounds[cell].high)};
        count *= MAX(bounds[cell].high - bounds[cell].low + 1, 0);
        if (terms_get(terms, cell)->sort.kind == SORT_FLOAT || count > most_points)
            return ANSWER_UNKNOWN;
    }
    g_autofree Value *values = g_new0(Value, terms_count(terms));
    for (uint32_t point = 0; point < (uint32_t)count; point++) {
        for (guint i = 0, rest = point; i < read->len; i++) {
            TermId cell = g_array_index(read, TermId, i);
            uint32_t width = (uint32_t)(bounds[cell].high - bounds[cell].low) + 1;
            cells[cell] =
                number_bits(terms_get(terms, cell)->sort, bounds[cell].low + rest % width);
            values[cell] = (Value){cells[cell], true, true};
            rest /= width;
        }
        if (all_hold(terms, cell_count, goals, values))
            return ANSWER_POSSIBLE;
    }
    return ANSWER_IMPOSSIBLE;
}
