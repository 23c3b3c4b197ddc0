#include "frontend/annotation.h"

/* Appends the ACSL comments among those from `at` to `end`. */
static void append_annotations(GString *out, const char *at, const char *end)
{
    while ((at = memchr(at, '/', (size_t)(end - at)))) {
        const char *close = at[1] == '*' ? strstr(at + 2, "*/") : strchr(at, '\n');
        if (!close || close >= end)
            return;
        if (at[2] == '@' && memchr(at, ';', (size_t)(close - at)))
            g_string_append_c(g_string_append_len(out, at + 3, close - at - 3), '\n');
        at = close + (at[1] == '*' ? 2 : 1);
    }
}

void annotation_read(Program *program, Symbol *symbol, Source *source, Position start)
{
    source_lex(source);
    uint32_t index = source_find_line(source, start.line);
    while (index < source->tokens->len && source_token(source, index)->line == start.line &&
           source_span(source, index, index).start.column < start.column)
        index++;
    if (index >= source->tokens->len)
        return;
    const Token *before = index > 0 ? source_token(source, index - 1) : NULL;
    g_autoptr(GString) text = g_string_new(symbol->annotation);
    append_annotations(text, before ? before->text + before->length : source->text->str,
                       source_token(source, index)->text);
    g_autofree char *valid = g_utf8_make_valid(text->str, -1);
    if (text->len > 0)
        symbol->annotation = program_keep(program, valid);
}
