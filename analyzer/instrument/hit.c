#include "instrument/hit.h"

HitWriter hit_writer(const Sites *sites, ProbeStyle style, const char *hits)
{
    bool is_x86 = g_hash_table_contains(sites->predefined, "__x86_64__");
    return (HitWriter){style, hits, sites->is_gnu, sites->is_gnu && !sites->is_clang && is_x86};
}

/* A store through a character type may change any object, so the compiler would read everything
 * again after each probe. A _Bool can only change a _Bool or a character. */
static char *byte_at(const HitWriter *writer, const char *index)
{
    return g_strdup_printf(writer->is_gnu ? "((volatile _Bool*)%s)[%s]" : "%s[%s]", writer->hits,
                           index);
}

static void append_plain(const HitWriter *writer, GString *text, const char *byte)
{
    /* GCC takes this to change nothing, and still keeps it in order with other probes.
     * Clang takes any such statement to change all memory. */
    if (writer->has_x86_assembly)
        g_string_append_printf(
            text, "({__asm__ __volatile__(\"mov{b $1,%%0| %%0,1}\"::\"m\"(%s));1;})", byte);
    else
        g_string_append_printf(text, "(%s=1)", byte);
}

void hit_append(const HitWriter *writer, GString *text, const char *index)
{
    g_autofree char *byte = byte_at(writer, index);
    switch (writer->style) {
    case PROBE_STORE:
        append_plain(writer, text, byte);
        break;
    case PROBE_STORE_ONCE:
        g_string_append_printf(text, writer->is_gnu ? "(__builtin_expect(%s,1)||" : "(%s||", byte);
        append_plain(writer, text, byte);
        g_string_append_c(text, ')');
        break;
    case PROBE_ATOMIC:
        g_string_append_printf(text, "(__atomic_load_n(&%s,0)||(__atomic_store_n(&%s,1,0),0))",
                               byte, byte);
        break;
    }
}
