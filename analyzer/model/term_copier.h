/* Copies some terms, with their operands, into other Terms. */
#pragma once

#include "model/term.h"

typedef struct {
    const Terms *from;
    Terms *to;
    /* Ids in `from` to those in `to`. */
    GHashTable *copies;
    /* Symbols in `from` to those in `to`, or NULL if they stay. */
    GHashTable *symbols;
} TermCopier;

/* With `renumbers`, inputs get symbols from 1 on, in the order in which they are copied. */
TermCopier term_copier_new(const Terms *from, Terms *to, bool renumbers);
void term_copier_clear(TermCopier *copier);

/* Returns the term's copy, which it makes if there is none. */
TermId term_copy(TermCopier *copier, TermId id);

/* Returns 0 if it has not been copied. */
static inline TermId term_copy_find(const TermCopier *copier, TermId id)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(copier->copies, GUINT_TO_POINTER(id)));
}
