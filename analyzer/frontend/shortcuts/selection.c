#include "frontend/shortcuts/selection.h"

#include "frontend/shortcuts/effects.h"

/* In syntax nodes. */
enum { LONGEST_ARM = 40 };

static bool is_cheap_arm(const Syntax *syntax, Node *arm, Node *test)
{
    if (node_kind(arm) == CXCursor_CompoundStmt && (!arm->child || arm->child->next))
        return false;
    unsigned allowed = EFFECT_SETS_LOCAL | EFFECT_NAMES_GLOBAL | EFFECT_FLOATS | EFFECT_FOLLOWS;
    int steps = 0;
    for (Node *node = arm; node;) {
        unsigned effects = node_kind(node) == CXCursor_StringLiteral ? 0 : effects_of(syntax, node);
        /* Memory can be read ahead of time only if the test has read it. */
        bool reads = effects & EFFECT_FOLLOWS;
        if (++steps > LONGEST_ARM || (effects & ~allowed) ||
            (reads && !effects_repeat(syntax, node, test)))
            return false;
        node = reads ? node_after(node, arm) : node_next(node, arm);
    }
    return true;
}

bool selection_is_cheap(const Syntax *syntax, Node *test, const Predicate *predicate)
{
    const Formula *formula = predicate->formula;
    bool is_lone_clause = formula->node_count == 1 ||
                          (formula->node_count == 2 && formula->nodes[1].kind == FORMULA_NOT);
    enum CXCursorKind owner = node_kind(test->parent);
    if (!is_lone_clause || predicate->kind == PREDICATE_EXPRESSION ||
        (owner != CXCursor_IfStmt && owner != CXCursor_ConditionalOperator))
        return false;
    for (Node *arm = test->next; arm; arm = arm->next)
        if (!is_cheap_arm(syntax, arm, test))
            return false;
    return true;
}
