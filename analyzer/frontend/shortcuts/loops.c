/* These are the loops that compilers vectorise: small, innermost, counted, with one way out.
 *
 * A call might switch to another test's hits. The two copies might round floats differently, and
 * then results would depend on earlier runs. Labels, static objects and string literals must not
 * exist twice. */
#include "frontend/shortcuts/loops.h"

#include "frontend/shortcuts/effects.h"

/* In syntax nodes. */
enum { LARGEST_LOOP = 160 };

/* Returns NULL if the node is no loop, or one with a constant test such as `do ... while (0)`. */
static Node *test_of(const Syntax *syntax, Node *node)
{
    Node *parts[FOR_PART_COUNT] = {NULL};
    if (node_kind(node) == CXCursor_ForStmt)
        syntax_for_parts(syntax, node, parts);
    Node *test = node_kind(node) == CXCursor_WhileStmt ? node->child
                 : node_kind(node) == CXCursor_DoStmt  ? node_last_child(node)
                                                       : parts[FOR_TEST];
    return test && test->predicate ? test : NULL;
}

static bool is_step(const Node *node)
{
    return node_kind(node) == CXCursor_CompoundAssignOperator ||
           (node_kind(node) == CXCursor_UnaryOperator &&
            libclang.getCursorUnaryOperatorKind(node->cursor) <= CXUnaryOperator_PreDec);
}

/* Searches and walks along lists are mostly too short to repay the choice of a copy. */
static bool is_counted(const Syntax *syntax, Node *loop, Node *test)
{
    for (Node *node = test; node; node = node_next(node, test))
        if ((effects_of(syntax, node) & (EFFECT_BRANCHES | EFFECT_FOLLOWS)) &&
            node_kind(node) != CXCursor_MemberRefExpr)
            return false;
    for (Node *node = loop; node; node = node_next(node, loop))
        if (is_step(node) && effects_repeat(syntax, node_unwrapped(node->child), test))
            return true;
    return false;
}

/* An attribute must stay right before its loop. */
static bool has_attribute(const Compiled *compiled, uint32_t keyword)
{
    return compiled_is(compiled, keyword - 1, "]") || compiled_is(compiled, keyword - 1, ":>") ||
           compiled_has_flag(compiled, keyword - 1, keyword - 1, CODE_UNEVALUATED);
}

bool loop_locate(const Syntax *syntax, Node *node, LoopSite *site)
{
    Node *test = test_of(syntax, node);
    if (!test)
        return false;
    uint32_t first = UINT32_MAX;
    uint32_t last = 0;
    int steps = 0;
    for (Node *part = node; part; part = node_next(part, node)) {
        if (++steps > LARGEST_LOOP || (part != node && test_of(syntax, part)) ||
            (effects_of(syntax, part) & (EFFECT_FLOATS | EFFECT_OTHER)))
            return false;
        first = part->predicate ? MIN(first, part->predicate) : first;
        last = MAX(last, part->predicate);
    }
    const Compiled *compiled = syntax->compiled;
    Extent extent = syntax_statement_extent(syntax, node);
    if (!is_counted(syntax, node, test) || has_attribute(compiled, extent.first) ||
        compiled_has_flag(compiled, extent.first, extent.last, CODE_AFTER_DIRECTIVE))
        return false;
    *site = (LoopSite){compiled_range(compiled, extent.first, extent.last),
                       compiled_code(compiled, extent.first)->token.line, first - 1, last - 1};
    return true;
}
