#include "model/term_copier.h"

TermCopier term_copier_new(const Terms *from, Terms *to, bool renumbers)
{
    return (TermCopier){from, to, g_hash_table_new(NULL, NULL),
                        renumbers ? g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL)
                                  : NULL};
}

void term_copier_clear(TermCopier *copier)
{
    g_hash_table_unref(copier->copies);
    g_clear_pointer(&copier->symbols, g_hash_table_unref);
}

static uint64_t renumber(GHashTable *symbols, uint64_t symbol)
{
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(symbols, &symbol));
    if (!number) {
        number = g_hash_table_size(symbols) + 1;
        g_hash_table_insert(symbols, g_memdup2(&symbol, sizeof symbol), GUINT_TO_POINTER(number));
    }
    return number;
}

TermId term_copy(TermCopier *copier, TermId id)
{
    TermId copy = id ? term_copy_find(copier, id) : 0;
    if (copy || !id)
        return copy;
    Term term = *terms_get(copier->from, id);
    for (size_t i = 0; i < G_N_ELEMENTS(term.operands); i++)
        term.operands[i] = term_copy(copier, term.operands[i]);
    if (term.op == TERM_INPUT && copier->symbols)
        term.value = renumber(copier->symbols, term.value);
    copy = terms_add(copier->to, term);
    g_hash_table_insert(copier->copies, GUINT_TO_POINTER(id), GUINT_TO_POINTER(copy));
    return copy;
}
