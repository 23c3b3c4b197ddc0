/* An earlier JSON report, as a limit that coverage must not fall below. */
#pragma once

#include "coverage/selection.h"
#include "coverage/tally.h"

typedef struct {
    /* Of the predicates that the selection judges. Only `met` and `total` are read. */
    Coverage summary;
    /* From each path, made valid UTF-8, to its Coverage. */
    GHashTable *files;
    /* Whether infeasible requirements had left its totals. */
    bool used_solver;
} Baseline;

/* The caller frees the result. */
Baseline *baseline_load(const char *path, const Selection *selection, GError **error);
void baseline_free(Baseline *baseline);
