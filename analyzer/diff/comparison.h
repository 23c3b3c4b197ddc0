/* What the files of this folder share of a Changes. */
#pragma once

#include "diff/changes.h"
#include "diff/replay.h"

struct Changes {
    char *revision;
    const Selection *selection;
    const Store *store;
    /* The set of the paths that units read, and that of those which a run generated. */
    GHashTable *sources;
    GHashTable *generated;
    /* The set of the files that git ignores, and that can be taken to be as they were. */
    GHashTable *remade;
    History *history;
    ReplayInputs inputs;
    /* The earlier configuration, or NULL if it was not valid. */
    Config *config;
    /* The set of the hashes of the names that `assertions` and `noreturn` lost. */
    GHashTable *lost_settings;
    /* The set of the hashes of the macros that were edited in headers, or that use such a one. NULL
     * until it is needed. */
    GHashTable *header_macros;
    /* A header came or went, so an #include or __has_include may find another. */
    bool changes_headers;
    bool edits_header_macros;
    /* For each unit, a Change for each of its predicates and then for its unmeasured code. */
    GPtrArray *of_units;
    GStringChunk *strings;
};

/* Whether the earlier configuration judged the file. */
bool changes_judged_before(const Changes *changes, const char *path);

/* Whether a statement with a decision has a macro that was edited, in that file or in a header. It
 * goes by names alone, for files that no unit read. */
bool changes_redefine_file(Changes *changes, const char *path);

/* Returns the unit's member of `of_units`. */
uint8_t *changes_compare_unit(Changes *changes, const Unit *unit);
