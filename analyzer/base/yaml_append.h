/* Adds to a YAML file that a user wrote, and keeps its comments, layout, line ends and encoding. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *key;
    /* Valid UTF-8, or NULL to leave the field out. */
    const char *text;
} YamlField;

/* Adds a map at the end of the list that is the root's value for `key`, making the list if need be.
 * `fields` ends with a NULL key. Fails, and leaves `bytes` as they were, unless they then read as
 * before but for that map. Messages call the file `name`. */
bool yaml_append(GString *bytes, const char *name, const char *key, const YamlField *fields,
                 GError **error);
