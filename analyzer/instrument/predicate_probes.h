/* The probes of one predicate. */
#pragma once

#include "instrument/edits.h"
#include "instrument/probes.h"

typedef struct {
    Edits *edits;
    ProbeStyle style;
    /* The C expression for the unit's hits that this predicate may use. */
    const char *hits;
    const Predicate *predicate;
    const PredicateSite *site;
    /* Makes the names of its variables unique in the unit. */
    unsigned number;
    /* Receive the declarations of its variables and of its tables. */
    GString *variables;
    GString *tables;
} Probing;

void predicate_probes_add(const Probing *probing);

/* Appends an expression that sets the byte `hits[index]`. */
void probe_append_store(GString *text, ProbeStyle style, const char *hits, const char *index);
