/* Patterns for paths below the project root, read as .gitignore reads them. */
#pragma once

#include <stdbool.h>

/* `*`, `?` and `[a-z]` match within a name, and `**` matches any folders. A glob with no slash
 * before its end matches at any depth. One that matches a folder matches all that is in it. */
bool glob_matches(const char *glob, const char *path);

/* Returns the first of `globs`, which ends with NULL and may be NULL, that matches; else NULL. */
const char *globs_match(const char *const *globs, const char *path);

/* Whether the glob spells out this file's or folder's name, as "src/vendor" does "vendor". */
bool glob_names(const char *glob, const char *name);
