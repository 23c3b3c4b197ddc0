#include "support/formulas.h"

#include "logic/vector.h"

bool vector_determines(const Formula *formula, const char *vector, uint32_t clause)
{
    g_autofree uint8_t *marks = g_malloc0(formula->clause_count);
    vector_mark(formula, vector, marks);
    return marks[clause] >> MARK_FALSE_GAVE_FALSE;
}

TermId parse_formula_term(Terms *terms, const char *text, const Names *names, GError **error)
{
    g_autoptr(ParsedFormula) parsed = formula_parse(text, false, error);
    if (!parsed)
        return 0;
    g_autofree TermId *clauses = g_new0(TermId, parsed->clauses->len + 1);
    for (guint i = 0; i < parsed->clauses->len; i++) {
        const char *clause = g_array_index(parsed->clauses, ParsedLeaf, i).text;
        if (!(clauses[i] = parse_clause_term(terms, clause, names, error)))
            return 0;
    }
    return formula_term(terms, parsed->formula, clauses);
}
