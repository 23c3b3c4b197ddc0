/* Has libclang parse the compiled code. */
#pragma once

#include "frontend/libclang.h"
#include "frontend/written.h"

typedef struct {
    Compiled *compiled;
    /* What libclang was given. */
    GString *text;
    /* Where the compiled code ends in it. */
    size_t code_end;
    /* For every 64 bytes of it, the first code that ends after their start. */
    uint32_t *code_by_block;
    CXIndex index;
    CXTranslationUnit translation_unit;
    /* What frontend/disputes.c has found out about declarations. */
    GHashTable *disputes;
} Parse;

/* The caller clears the parse, also after a failure. */
bool parse_init(Parse *parse, Compiled *compiled, GError **error);
void parse_clear(Parse *parse);

/* Returns the first code that ends after the offset, or the count of all code. */
uint32_t parse_code_at(const Parse *parse, unsigned offset);

/* The code of a cursor. `first` is past `last` if it all lies in system headers. */
Extent parse_extent(const Parse *parse, CXCursor cursor);
