/* The C files in a folder. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Appends to `paths` each .c and .h file at any depth of `folder`, sorted by name at each level.
 * Leaves out hidden folders, links to folders, and the scratch folders of CMake and Meson. A
 * folder that cannot be read is appended to `unreadable`, which may be NULL. */
void source_tree_list(const char *folder, GPtrArray *paths, GPtrArray *unreadable);

/* Whether source_tree_list would pass over this relative path. */
bool source_tree_skips(const char *path);

/* Whether a folder of this name, such as "tests", is set aside by default. */
bool source_tree_sets_aside(const char *name);
