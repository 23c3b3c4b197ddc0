#include "instrument/hit.h"

/* A store through a character type may change any object, so the compiler would read everything
 * again after each probe. A _Bool can only change a _Bool or a character. */
static char *byte_at(const HitWriter *writer, const char *index)
{
    return g_strdup_printf(writer->is_gnu ? "(*(volatile _Bool*)&%s[%s])" : "%s[%s]", writer->hits,
                           index);
}

void hit_append(const HitWriter *writer, GString *text, const char *index)
{
    g_autofree char *byte = byte_at(writer, index);
    switch (writer->style) {
    case PROBE_STORE:
        g_string_append_printf(text, "(%s=1)", byte);
        break;
    case PROBE_STORE_ONCE:
        g_string_append_printf(
            text, writer->is_gnu ? "(__builtin_expect(%s,1)||(%s=1))" : "(%s||(%s=1))", byte, byte);
        break;
    case PROBE_ATOMIC:
        g_string_append_printf(text, "(__atomic_load_n(&%s,0)||(__atomic_store_n(&%s,1,0),0))",
                               byte, byte);
        break;
    }
}
