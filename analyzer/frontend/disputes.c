#include "frontend/disputes.h"

#include "frontend/constants.h"

/* It is "f" to GCC and "int f(void)" to Clang. */
#define PRETTY_FUNCTION "__PRETTY_FUNCTION__"

/* 9223372036854775808 is a signed __int128 to GCC, and unsigned to Clang. */
static bool is_oversized_decimal(const Token *token)
{
    return token->text[0] >= '1' && token->text[0] <= '9' &&
           strspn(token->text, "0123456789lL") == token->length &&
           g_ascii_strtoull(token->text, NULL, 10) > INT64_MAX;
}

/* libclang reads the code without its line markers. */
static bool names_place(const Token *token)
{
    static const char *const names[] = {"__builtin_LINE", "__builtin_COLUMN", "__builtin_FILE",
                                        "__builtin_FILE_NAME", NULL};
    return token_is_among(token, names);
}

static bool is_disputed_word(const Compiled *compiled, uint32_t index)
{
    const Code *code = compiled_code(compiled, index);
    if (code->token.length < strlen("__builtin_LINE"))
        return false;
    return names_place(&code->token) ||
           (!compiled->sites->is_clang &&
            (is_oversized_decimal(&code->token) ||
             token_is(&code->token, "__builtin_classify_type") ||
             (token_is(&code->token, PRETTY_FUNCTION) && (code->flags & CODE_UNEVALUATED))));
}

/* As it is in `__PRETTY_FUNCTION__[0]`, and not where a message is only passed on. */
static bool is_folded_pretty_function(const Syntax *syntax, Node *string)
{
    if (!compiled_is(syntax->compiled, syntax_extent(syntax, string).first, PRETTY_FUNCTION))
        return false;
    for (Node *node = string->parent; cursor_is_expression(node->cursor) && is_fixed(syntax, node);
         node = node->parent)
        if (constant_fold(node->cursor).is_known)
            return true;
    return false;
}

/* To GCC a bit-field's width is part of its type, and other things are constant. */
static bool is_disputed_operand(CXCursor cursor)
{
    if (cursor.kind == CXCursor_MemberRefExpr)
        return libclang.getFieldDeclBitWidth(libclang.getCursorReferenced(cursor)) > 0;
    if (cursor.kind != CXCursor_CallExpr)
        return false;
    g_autofree char *name = libclang_take(libclang.getCursorSpelling(cursor));
    return strcmp(name, "__builtin_constant_p") == 0;
}

/* These visitors break off where they find a dispute. */
static enum CXChildVisitResult find_operand(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    (void)data;
    return is_disputed_operand(cursor) ? CXChildVisit_Break : CXChildVisit_Recurse;
}

static bool holds_disputed_operand(CXCursor cursor)
{
    return libclang.visitChildren(cursor, find_operand, NULL) != 0;
}

/* The two agree on the alignment of most types, but have their own rules for expressions. */
static enum CXChildVisitResult find_alignment(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    (void)data;
    enum CXTypeKind kind = libclang.getCanonicalType(libclang.getCursorType(cursor)).kind;
    bool is_disputed = cursor_is_expression(cursor) || kind == CXType_FunctionProto ||
                       kind == CXType_FunctionNoProto || kind == CXType_Vector ||
                       kind == CXType_Enum || kind == CXType_Atomic;
    return is_disputed ? CXChildVisit_Break : CXChildVisit_Continue;
}

static enum CXChildVisitResult take_first(CXCursor cursor, CXCursor parent, CXClientData first)
{
    (void)parent;
    *(CXCursor *)first = cursor;
    return CXChildVisit_Break;
}

static bool has_disputed_selector(const Node *choice)
{
    CXCursor selector = choice->cursor;
    libclang.visitChildren(choice->cursor, take_first, &selector);
    return is_disputed_operand(selector) || holds_disputed_operand(selector);
}

static bool is_disputed_query(const Compiled *compiled, CXCursor query, Extent extent)
{
    if (compiled_is(compiled, extent.first, "sizeof"))
        return holds_disputed_operand(query);
    bool may_spell_function = compiled_is(compiled, extent.last - 1, ")");
    return may_spell_function || libclang.visitChildren(query, find_alignment, NULL) != 0;
}

/* Looks into the declarations that the syntax tree leaves out. */
static enum CXChildVisitResult find_anything(CXCursor cursor, CXCursor parent, CXClientData parse)
{
    (void)parent;
    bool is_disputed = cursor.kind == CXCursor_UnaryExpr
                           ? is_disputed_query(((const Parse *)parse)->compiled, cursor,
                                               parse_extent(parse, cursor))
                           : is_disputed_operand(cursor);
    return is_disputed ? CXChildVisit_Break : CXChildVisit_Recurse;
}

static bool is_disputed(const Syntax *syntax, Node *node)
{
    switch (node_kind(node)) {
    case CXCursor_StringLiteral:
        return is_folded_pretty_function(syntax, node);
    case CXCursor_UnaryExpr:
        /* Assertions mention their test in `(void)sizeof(...)`. */
        return node_type(node->parent).kind != CXType_Void &&
               is_disputed_query(syntax->compiled, node->cursor, syntax_extent(syntax, node));
    case CXCursor_MemberRefExpr: /* in typeof */
        return syntax->has_unevaluated_operands && is_disputed_operand(node->cursor) &&
               compiled_code(syntax->compiled, syntax_extent(syntax, node).last)->flags &
                   CODE_UNEVALUATED;
    case CXCursor_VarDecl:
    case CXCursor_EnumDecl:
    case CXCursor_StructDecl:
    case CXCursor_UnionDecl:
        if (!node->child)
            return libclang.visitChildren(node->cursor, find_anything, (void *)syntax->parse) != 0;
        return libclang.getCursorType(node->cursor).kind == CXType_Auto &&
               holds_disputed_operand(node->cursor);
    default:
        return node->is_choice && has_disputed_selector(node);
    }
}

bool disputes_generic_arm(const Syntax *syntax, Node *node)
{
    return node->is_choice && !syntax->compiled->sites->is_clang &&
           compiled_is(syntax->compiled, syntax_extent(syntax, node).first, "_Generic") &&
           has_disputed_selector(node);
}

bool disputes_in_function(const Syntax *syntax)
{
    Extent extent = syntax_extent(syntax, syntax->root);
    for (uint32_t i = extent.first; i <= extent.last; i++)
        if (is_disputed_word(syntax->compiled, i))
            return true;
    if (syntax->compiled->sites->is_clang)
        return false;
    for (Node *node = syntax->root; node; node = node_next(node, syntax->root))
        if (is_disputed(syntax, node))
            return true;
    return false;
}
