/* The lines that changed, numbered as they are now. Paths are as in SourceFile. */
#pragma once

#include "model/unit.h"

/* The lines from `first` up to `end` are new. If there are none, lines went from before `first`. */
typedef struct {
    uint32_t first;
    uint32_t end;
    /* The lines that went were part of an expression on the line before, or on the line after:
     *
     *     if (ready
     *         && armed      <- removing this changes the predicate on the line before
     *        )
     */
    bool continued_previous;
    bool continued_next;
} Hunk;

typedef struct {
    /* What they changed since, as the user named it. */
    char *revision;
    /* From the path of each file that changed and still exists to its hunks (Hunk), in order. */
    GHashTable *files;
    /* From the name of a macro to the paths of the files that lost a definition of it. */
    GHashTable *undefined;
} Changes;

Changes *changes_new(const char *revision);
void changes_free(Changes *changes);

/* Adds a unified diff, whose new paths start with "b/" and are to follow `prefix`. Code that a
 * change to an `#if` or a comment brings to life counts as added, as far as the context shows. */
void changes_add_patch(Changes *changes, const char *prefix, const char *patch);

/* Whether one of these lines changed, or a line between them went. A `last_line` of 0 means all of
 * the file. */
bool changes_touch_lines(const Changes *changes, const char *path, uint32_t first_line,
                         uint32_t last_line);

/* Whether the predicate changed, or a macro that it uses did. */
bool changes_touch_predicate(const Changes *changes, const Unit *unit, const Predicate *predicate);
