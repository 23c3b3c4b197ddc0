/* The lines that changed, numbered as they are now. Paths are as in SourceFile. */
#pragma once

#include "model/unit.h"

typedef struct {
    /* What they changed since, as the user named it. */
    char *revision;
    /* From the path of each file that changed and still exists to its hunks. */
    GHashTable *files;
    /* From the name of a macro to the paths of the files that lost a definition of it. */
    GHashTable *undefined;
} Changes;

Changes *changes_new(const char *revision);
void changes_free(Changes *changes);

/* Adds a unified diff, whose new paths start with "b/" and are to follow `prefix`. */
void changes_add_patch(Changes *changes, const char *prefix, const char *patch);

/* Whether one of these lines changed, or a line between them went. A `last_line` of 0 means all of
 * the file. */
bool changes_touch_lines(const Changes *changes, const char *path, uint32_t first_line,
                         uint32_t last_line);

/* Whether the predicate changed, or a macro that it uses did. */
bool changes_touch_predicate(const Changes *changes, const Unit *unit, const Predicate *predicate);
