#include "instrument/runtimes/runtime_text.h"

#include <inttypes.h>
#include <string.h>

void runtime_text_append(GString *out, const unsigned char *source)
{
    for (const char *line = (const char *)source; line && *line;) {
        size_t length = strcspn(line, "\n") + 1;
        if (*line != '#')
            g_string_append_len(out, line, (gssize)length);
        line += length;
    }
}

void runtime_text_hide_functions(GString *text, const Sites *sites)
{
    g_string_replace(text, "UNSEEN",
                     sites->is_gnu ? "__attribute__((__no_instrument_function__))" : "", 0);
}

/* In octal, which no trigraph or character set can change. */
static char *string_literal(const void *bytes, size_t size)
{
    GString *literal = g_string_new("\"");
    for (size_t i = 0; i < size; i++)
        g_string_append_printf(literal, "\\%03o", ((const uint8_t *)bytes)[i]);
    g_string_append_c(literal, '"');
    return g_string_free(literal, FALSE);
}

void runtime_text_set_literal(GString *text, const char *name, const void *bytes, size_t size)
{
    g_autofree char *literal = string_literal(bytes, size);
    g_string_replace(text, name, literal, 0);
}

void runtime_text_rename(const Linkage *linkage, uint64_t tag)
{
    g_autofree char *prefix = g_strdup_printf("logicov_%016" PRIx64 "_", tag);
    g_string_replace(linkage->hits, "logicov_", prefix, 0);
    g_string_replace(linkage->prologue, "logicov_", prefix, 0);
    g_string_replace(linkage->epilogue, "logicov_", prefix, 0);
}

/* The names are not static where an inline function, which may not use such names, could hold a
 * probe. */
void runtime_text_start_lazily(const char *text, const Linkage *linkage)
{
    g_string_assign(linkage->hits,
                    "((volatile unsigned char *)(logicov_started ? logicov_started : "
                    "logicov_start()))");
    g_string_append_printf(linkage->prologue,
                           "%sunsigned char *logicov_started, *logicov_start(void);\n",
                           strstr(text, "inline") ? "" : "static ");
}
