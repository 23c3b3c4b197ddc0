#include "logic/formula.h"

Formula *formula_new(bool short_circuit)
{
    Formula *formula = g_new0(Formula, 1);
    formula->short_circuit = short_circuit;
    return formula;
}

void formula_free(Formula *formula)
{
    if (!formula)
        return;
    g_free(formula->nodes);
    g_free(formula);
}

uint32_t formula_add(Formula *formula, FormulaKind kind, uint32_t left, uint32_t right)
{
    uint32_t index = formula->node_count++;
    bool is_full = (index & (index - 1)) == 0;
    if (is_full)
        formula->nodes = g_renew(FormulaNode, formula->nodes, MAX(1, 2 * index));
    formula->nodes[index] = (FormulaNode){kind, left, right};
    if (kind == FORMULA_CLAUSE)
        formula->clause_count = MAX(formula->clause_count, left + 1);
    return index;
}
