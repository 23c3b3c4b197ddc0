/* A reason, given by the user, why some requirements need not be met. */
#pragma once

#include "logic/criterion.h"

#include <glib.h>
#include <stdint.h>

typedef enum {
    EXCUSE_FROM_COMMENT,
    EXCUSE_FROM_CONFIG,
    /* LCOV_EXCL or GCOVR_EXCL. */
    EXCUSE_FROM_MARKER,
} ExcuseOrigin;

/* What is excused: the code that meets every condition that is not NULL or 0. */
typedef struct {
    /* A glob in the configuration, and else a path. For a comment that excuses a macro, the file
     * and the line are those of the definition. */
    char *file;
    uint32_t first_line;
    uint32_t last_line;
    char *function;
    /* Texts, compared without their spaces. */
    char *predicate;
    char *clause;
    /* The clauses that this macro's body holds, at every use. */
    char *macro;
    /* The comment means the function at `first_line`, which is looked up into `function`. */
    bool whole_function;
} ExcuseTarget;

typedef struct {
    ExcuseOrigin origin;
    /* Where it is written. */
    char *file;
    uint32_t line;
    char *reason;
    ExcuseTarget target;
    /* A marker that opens a region which nothing closes. It excuses nothing. */
    bool unclosed;

    /* Predicates and unmeasured functions that it matches: in the project, and in the result. */
    uint32_t matches;
    uint32_t judged_matches;
    /* What it excuses in the result. */
    uint64_t requirements[CRITERION_COUNT];
    uint32_t unmeasured;
} Excuse;

typedef enum {
    EXCUSE_IN_USE,
    /* All that it matches is met, or is excused by another. */
    EXCUSE_NOT_NEEDED,
    EXCUSE_MATCHES_NOTHING,
    EXCUSE_UNCLOSED,
} ExcuseState;

ExcuseState excuse_state(const Excuse *excuse, Criterion criterion);
/* "in use", "no longer needed", "matches nothing" or "never closed". */
const char *excuse_state_name(ExcuseState state);
/* "comment", "configuration" or "marker". */
const char *excuse_origin_name(ExcuseOrigin origin);

/* Copies what was written, and none of the counts. */
Excuse *excuse_copy(const Excuse *excuse);
void excuse_free(Excuse *excuse);
