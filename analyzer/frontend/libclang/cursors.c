#include "frontend/libclang/cursors.h"

static enum CXChildVisitResult add_child(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    Children *children = data;
    if (children->count < G_N_ELEMENTS(children->at))
        children->at[children->count] = cursor;
    children->last = cursor;
    children->count++;
    return CXChildVisit_Continue;
}

Children cursor_children(CXCursor cursor)
{
    Children children = {.last = cursor};
    libclang.visitChildren(cursor, add_child, &children);
    return children;
}

CXType cursor_base_type(CXCursor cursor, bool follows_pointers)
{
    for (CXType type = cursor_type(cursor);;) {
        CXType inner = follows_pointers && type.kind == CXType_Pointer
                           ? libclang.getPointeeType(type)
                           : libclang.getArrayElementType(type);
        if (inner.kind == CXType_Invalid)
            return type;
        type = inner;
    }
}

static const char *text_at(const Parse *parse, CXCursor cursor)
{
    size_t offset = libclang_offset(libclang.getCursorLocation(cursor));
    return parse->text->str + MIN(offset, parse->text->len);
}

Lexer cursor_lexer(const Parse *parse, CXCursor cursor)
{
    const char *start = text_at(parse, cursor);
    return lexer_new(start, (size_t)(parse->text->str + parse->text->len - start));
}

bool cursor_starts_with(const Parse *parse, CXCursor cursor, const char *prefix)
{
    return strncmp(text_at(parse, cursor), prefix, strlen(prefix)) == 0;
}
