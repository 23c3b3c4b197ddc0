#include "frontend/shortcuts/effects.h"

#include "frontend/libclang/constants.h"
#include "frontend/predicates/operators.h"

static bool has_static_storage(CXCursor variable)
{
    return libclang.Cursor_hasVarDeclGlobalStorage(variable) == 1;
}

static unsigned effects_of_setting(Node *object)
{
    object = node_unwrapped(object);
    bool is_local = node_kind(object) == CXCursor_DeclRefExpr &&
                    !has_static_storage(libclang.getCursorReferenced(object->cursor));
    return is_local ? EFFECT_SETS_LOCAL : EFFECT_SETS_MEMORY;
}

static unsigned effects_of_binary(Node *node)
{
    enum CXBinaryOperatorKind kind = libclang.getCursorBinaryOperatorKind(node->cursor);
    switch (kind) {
    case CXBinaryOperator_Div:
    case CXBinaryOperator_Rem:
        return EFFECT_DIVIDES;
    case CXBinaryOperator_DivAssign:
    case CXBinaryOperator_RemAssign:
        return EFFECT_DIVIDES | effects_of_setting(node->child);
    case CXBinaryOperator_LAnd:
    case CXBinaryOperator_LOr:
        return EFFECT_BRANCHES;
    default:
        return kind >= CXBinaryOperator_Assign && kind != CXBinaryOperator_Comma
                   ? effects_of_setting(node->child)
                   : 0;
    }
}

static unsigned effects_of_unary(Node *node)
{
    enum CXUnaryOperatorKind kind = libclang.getCursorUnaryOperatorKind(node->cursor);
    if (kind <= CXUnaryOperator_PreDec)
        return effects_of_setting(node->child);
    return kind == CXUnaryOperator_Deref ? EFFECT_FOLLOWS : 0;
}

static unsigned effects_of_kind(const Syntax *syntax, Node *node)
{
    switch (node_kind(node)) {
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator:
        return node->child ? effects_of_binary(node) : EFFECT_OTHER;
    case CXCursor_UnaryOperator:
        return node->child ? effects_of_unary(node) : EFFECT_OTHER;
    case CXCursor_ArraySubscriptExpr:
    case CXCursor_MemberRefExpr:
        return EFFECT_FOLLOWS;
    case CXCursor_DeclRefExpr:
        return has_static_storage(libclang.getCursorReferenced(node->cursor)) ? EFFECT_NAMES_GLOBAL
                                                                              : 0;
    case CXCursor_VarDecl:
        return has_static_storage(node->cursor) ? EFFECT_OTHER : EFFECT_SETS_LOCAL;
    case CXCursor_ConditionalOperator:
    case CXCursor_ContinueStmt:
    case CXCursor_DoStmt:
    case CXCursor_ForStmt:
    case CXCursor_IfStmt:
    case CXCursor_WhileStmt:
        return EFFECT_BRANCHES;
    case CXCursor_CallExpr: /* A branch hint is no call. */
        return operator_role(syntax, node) == ROLE_WRAPPER ? 0 : EFFECT_OTHER;
    case CXCursor_UnaryExpr:
        return constant_value(syntax, node) == NOT_CONSTANT ? EFFECT_OTHER : 0;
    case CXCursor_CharacterLiteral:
    case CXCursor_CompoundStmt:
    case CXCursor_CStyleCastExpr:
    case CXCursor_DeclStmt:
    case CXCursor_IntegerLiteral:
    case CXCursor_NullStmt:
    case CXCursor_ParenExpr:
    case CXCursor_TypeRef:
        return 0;
    default:
        return node->form == FORM_SAME_AS_CHILD ? 0 : EFFECT_OTHER;
    }
}

static unsigned effects_of_type(CXType type)
{
    if (libclang.isVolatileQualifiedType(type))
        return EFFECT_OTHER;
    switch (type.kind) {
    case CXType_Float:
    case CXType_Double:
    case CXType_LongDouble:
        return EFFECT_FLOATS;
    case CXType_ConstantArray:
    case CXType_Enum:
    case CXType_FunctionProto:
    case CXType_IncompleteArray:
    case CXType_Pointer:
    case CXType_Record:
        return 0;
    default: /* The kinds up to this one are none at all, void and the integers. */
        return type.kind <= CXType_Int128 ? 0 : EFFECT_OTHER;
    }
}

unsigned effects_of(const Syntax *syntax, Node *node)
{
    return effects_of_kind(syntax, node) | effects_of_type(node_type(node));
}

static bool has_same_tokens(const Compiled *compiled, Extent part, uint32_t start)
{
    for (uint32_t i = part.first; i <= part.last; i++)
        if (!token_equal(&compiled_code(compiled, i)->token,
                         &compiled_code(compiled, start++)->token))
            return false;
    return true;
}

bool effects_repeat(const Syntax *syntax, Node *part, Node *whole)
{
    Extent wanted = syntax_extent(syntax, part);
    for (Node *node = whole; node; node = node_next(node, whole)) {
        if (node_kind(node) != node_kind(part))
            continue;
        Extent extent = syntax_extent(syntax, node);
        if (extent.last - extent.first == wanted.last - wanted.first &&
            has_same_tokens(syntax->compiled, wanted, extent.first))
            return true;
    }
    return false;
}
