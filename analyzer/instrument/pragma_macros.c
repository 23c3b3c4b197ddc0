#include "instrument/pragma_macros.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

#define PRAGMA "#pragma "

typedef struct {
    /* From a macro's name to its #define line in the text. */
    GHashTable *in_force;
    /* The lines to go before and after the pragma. */
    GString *definitions;
    GString *undefinitions;
} Macros;

/* These take no macros, or come with theirs expanded. */
static bool may_use_macros(const char *pragma)
{
    static const char *const settled[] = {"GCC diagnostic",
                                          "clang diagnostic",
                                          "GCC visibility",
                                          "GCC poison",
                                          "omp ",
                                          "message",
                                          NULL};
    return !text_starts_with_any(pragma + strlen(PRAGMA), settled);
}

static size_t word_length(const char *text)
{
    const char *end = text;
    while (g_ascii_isalnum(*end) || *end == '_' || *end == '$' || (guchar)*end > 127)
        end++;
    return (size_t)(end - text);
}

/* Adds the macros that are named in the rest of a line, and those that they use. */
static void collect(Macros *macros, const char *rest)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) lines = g_ptr_array_new();
    g_ptr_array_add(lines, (char *)rest);
    for (guint i = 0; i < lines->len; i++) {
        for (const char *at = lines->pdata[i]; *at && *at != '\n'; at += MAX(word_length(at), 1)) {
            g_autofree char *word = g_strndup(at, word_length(at));
            char *line = g_hash_table_lookup(macros->in_force, word);
            if (!line || !g_hash_table_add(seen, line))
                continue;
            g_string_append_len(macros->definitions, line, (gssize)strcspn(line, "\n") + 1);
            g_string_append_printf(macros->undefinitions, "#undef %s\n", word);
            g_ptr_array_add(lines, line + strlen("#define"));
        }
    }
}

static void follow_definition(Macros *macros, const char *line)
{
    const char *name = strchr(line, ' ') + 1;
    g_hash_table_insert(macros->in_force, g_strndup(name, word_length(name)),
                        line[1] == 'd' ? (char *)line : NULL);
}

/* Returns the last pragma that may use macros, or NULL. */
static const char *find_last(const char *text)
{
    const char *last = NULL;
    for (const char *next = text; (next = strstr(next, "\n" PRAGMA));) {
        if (may_use_macros(++next))
            last = next;
    }
    return last;
}

void pragma_macros_add(Edits *edits, const char *text)
{
    const char *last = find_last(text);
    g_autoptr(GHashTable) in_force = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) before = g_string_new(NULL);
    g_autoptr(GString) after = g_string_new(NULL);
    Macros macros = {in_force, before, after};
    unsigned long next_number = 1;
    for (const char *line = text, *end; last && line <= last && (end = strchr(line, '\n'));
         line = end + 1) {
        next_number++;
        if (g_str_has_prefix(line, "# "))
            next_number = strtoul(line + 1, NULL, 10);
        else if (g_str_has_prefix(line, "#define ") || g_str_has_prefix(line, "#undef "))
            follow_definition(&macros, line);
        else if (g_str_has_prefix(line, PRAGMA) && may_use_macros(line))
            collect(&macros, line + strlen(PRAGMA));
        if (before->len == 0)
            continue;
        g_string_append_printf(g_string_prepend_c(after, '\n'), "#line %lu", next_number);
        edits_insert(edits, (uint32_t)(line - text), before->str);
        edits_insert(edits, (uint32_t)(end - text), after->str);
        g_string_truncate(before, 0);
        g_string_truncate(after, 0);
    }
}
