#include "frontend/tokens/annotation.h"

#include "expr/lexeme.h"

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

/* Returns the definition's name for a word of a contract, or NULL if it stays. Any other use of
 * such a name gets an underscore, so that it is not taken for the parameter. */
static char *name_in_definition(const Symbol *symbol, const GPtrArray *names, const Lexeme *word)
{
    g_autofree char *text = g_strndup(word->start, word->length);
    bool is_taken = false;
    for (guint i = 0; i < MIN(names->len, symbol->parameters->len); i++) {
        const char *defined = symbol_parameter(symbol, i)->name;
        const char *declared = names->pdata[i];
        if (*defined && g_str_equal(text, declared))
            return g_strdup(defined);
        is_taken |= *declared && g_str_equal(text, defined);
    }
    return is_taken ? g_strconcat(text, "_", NULL) : NULL;
}

static void append_renamed(GString *out, const char *text, const Symbol *symbol,
                           const GPtrArray *names)
{
    g_autoptr(GArray) lexemes = lexemes_split(text, NOTATION_ACSL);
    for (guint i = 0; i < lexemes->len; i++) {
        const Lexeme *word = &g_array_index(lexemes, Lexeme, i);
        bool is_member = i > 0 && word[-1].op == EXPR_MEMBER;
        g_autofree char *name = word->kind == LEXEME_WORD && !is_member
                                    ? name_in_definition(symbol, names, word)
                                    : NULL;
        if (name) {
            g_string_append(g_string_append_len(out, text, word->start - text), name);
            text = word->start + word->length;
        }
    }
    g_string_append(out, text);
}

void annotation_read(Program *program, Symbol *symbol, const GPtrArray *names, Source *source,
                     Position start)
{
    source_lex(source);
    uint32_t index = source_find_line(source, start.line);
    while (index < source->tokens->len && source_token(source, index)->line == start.line &&
           source_span(source, index, index).start.column < start.column)
        index++;
    if (index >= source->tokens->len)
        return;
    const Token *before = index > 0 ? source_token(source, index - 1) : NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    append_annotations(text, before ? before->text + before->length : source->text->str,
                       source_token(source, index)->text);
    if (text->len == 0)
        return;
    g_autofree char *valid = g_utf8_make_valid(text->str, -1);
    g_autoptr(GString) all = g_string_new(symbol->annotation);
    append_renamed(all, valid, symbol, names);
    symbol->annotation = program_keep(program, all->str);
}
