#include "frontend/selection.h"

/* In syntax nodes. */
enum { LONGEST_ARM = 40 };

static bool has_same_tokens(const Compiled *compiled, Extent part, uint32_t start)
{
    for (uint32_t i = part.first; i <= part.last; i++)
        if (!token_equal(&compiled_code(compiled, i)->token,
                         &compiled_code(compiled, start++)->token))
            return false;
    return true;
}

/* Memory can be read ahead of time only if the test has read it. */
static bool is_read_by(const Syntax *syntax, Node *read, Node *test)
{
    Extent part = syntax_extent(syntax, read);
    Extent whole = syntax_extent(syntax, test);
    for (uint32_t i = whole.first; i + (part.last - part.first) <= whole.last; i++)
        if (has_same_tokens(syntax->compiled, part, i))
            return true;
    return false;
}

static bool is_local(Node *object)
{
    object = node_unwrapped(object);
    return node_kind(object) == CXCursor_DeclRefExpr &&
           libclang.Cursor_hasVarDeclGlobalStorage(libclang.getCursorReferenced(object->cursor)) ==
               0;
}

static bool reads_memory(const Node *node)
{
    return node_kind(node) == CXCursor_MemberRefExpr ||
           node_kind(node) == CXCursor_ArraySubscriptExpr ||
           (node_kind(node) == CXCursor_UnaryOperator &&
            libclang.getCursorUnaryOperatorKind(node->cursor) == CXUnaryOperator_Deref);
}

static bool is_cheap_step(Node *node)
{
    switch (node_kind(node)) {
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator: {
        enum CXBinaryOperatorKind kind = libclang.getCursorBinaryOperatorKind(node->cursor);
        if (kind >= CXBinaryOperator_Assign && kind != CXBinaryOperator_Comma &&
            !is_local(node->child))
            return false;
        return kind != CXBinaryOperator_Div && kind != CXBinaryOperator_Rem &&
               kind != CXBinaryOperator_LAnd && kind != CXBinaryOperator_LOr &&
               kind != CXBinaryOperator_Comma;
    }
    case CXCursor_UnaryOperator:
        return libclang.getCursorUnaryOperatorKind(node->cursor) > CXUnaryOperator_PreDec ||
               is_local(node->child);
    case CXCursor_CharacterLiteral:
    case CXCursor_CompoundStmt:
    case CXCursor_CStyleCastExpr:
    case CXCursor_DeclRefExpr:
    case CXCursor_IntegerLiteral:
    case CXCursor_ParenExpr:
    case CXCursor_StringLiteral:
    case CXCursor_TypeRef:
    case CXCursor_UnaryExpr:
        return true;
    default:
        return node->form == FORM_SAME_AS_CHILD;
    }
}

static bool is_cheap_arm(const Syntax *syntax, Node *arm, Node *test)
{
    if (node_kind(arm) == CXCursor_CompoundStmt && (!arm->child || arm->child->next))
        return false;
    int steps = 0;
    for (Node *node = arm; node;) {
        bool reads = reads_memory(node);
        if (++steps > LONGEST_ARM ||
            !(reads ? is_read_by(syntax, node, test) : is_cheap_step(node)))
            return false;
        node = reads ? node_after(node, arm) : node_next(node, arm);
    }
    return true;
}

bool selection_is_cheap(const Syntax *syntax, const Found *found)
{
    const Formula *formula = found->tree.formula;
    const Node *owner = found->root->parent;
    bool is_lone_clause = formula->node_count == 1 ||
                          (formula->node_count == 2 && formula->nodes[1].kind == FORMULA_NOT);
    if (!is_lone_clause || found->kind == PREDICATE_EXPRESSION ||
        (node_kind(owner) != CXCursor_IfStmt && node_kind(owner) != CXCursor_ConditionalOperator))
        return false;
    for (Node *arm = found->root->next; arm; arm = arm->next)
        if (!is_cheap_arm(syntax, arm, found->root))
            return false;
    return true;
}
