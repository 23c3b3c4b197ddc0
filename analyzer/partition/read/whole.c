#include "partition/read/whole.h"

#include <math.h>

/* Returns the integer that the term converts to a float, as a signed one of 64 bits; or 0. */
static TermId whole_behind(Terms *terms, TermId id)
{
    Term term = *terms_get(terms, id);
    if (term.op != TERM_CONVERT || term.sort.kind != SORT_FLOAT)
        return 0;
    Sort from = terms_get(terms, term.operands[0])->sort;
    if (from.kind == SORT_FLOAT || (from.kind != SORT_SIGNED && from.bits == 64))
        return 0;
    return terms_convert(terms, term.operands[0], (Sort){SORT_SIGNED, 64});
}

static TermId rewrite_comparison(Terms *terms, TermId id)
{
    Term term = *terms_get(terms, id);
    bool limit_is_second = terms_get(terms, term.operands[1])->op == TERM_CONSTANT;
    Term limit = *terms_get(terms, term.operands[limit_is_second]);
    if (limit.op != TERM_CONSTANT || limit.sort.kind != SORT_FLOAT)
        return id;
    double number = sort_float_value(limit.sort, limit.value);
    TermId whole = fabs(number) < 0x1p52 ? whole_behind(terms, term.operands[!limit_is_second]) : 0;
    if (!whole)
        return id;
    if (term.op == TERM_EQUAL && number != floor(number))
        return terms_truth(terms, false);
    number = (term.op == TERM_LESS) == limit_is_second ? ceil(number) : floor(number);
    TermId rounded = terms_constant(terms, (Sort){SORT_SIGNED, 64}, (uint64_t)(int64_t)number);
    return limit_is_second ? terms_binary(terms, term.op, whole, rounded)
                           : terms_binary(terms, term.op, rounded, whole);
}

TermId compare_as_whole(Terms *terms, TermId id)
{
    Term term = *terms_get(terms, id);
    if (term.op >= TERM_EQUAL && term.op <= TERM_LESS_EQUAL)
        return rewrite_comparison(terms, id);
    if (term.op == TERM_NOT)
        return terms_unary(terms, TERM_NOT, compare_as_whole(terms, term.operands[0]));
    if (term.op != TERM_AND && term.op != TERM_OR)
        return id;
    TermId first = compare_as_whole(terms, term.operands[0]);
    return terms_binary(terms, term.op, first, compare_as_whole(terms, term.operands[1]));
}
