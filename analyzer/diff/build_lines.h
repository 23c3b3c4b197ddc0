/* A Makefile, a CMake or Meson file or a script, read only as far as they are all alike: lines of
 * fields, some of them inside `if` blocks. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* A line with those that a backslash or an open parenthesis joins to it. */
typedef struct {
    /* Parted by blanks, commas, quotes and parentheses. There is at least one. */
    char **fields;
    /* The fields, with a space between. */
    char *text;
    /* The text of the `if` lines around it. */
    char *context;
} BuildLine;

/* Returns the lines (BuildLine) without their comments. `bytes` may be NULL. The caller frees the
 * array. */
GArray *build_lines_read(GBytes *bytes);

/* Returns the runs of letters, digits and underscores in the text. The caller frees them. */
char **build_words(const char *text);

/* A hash of the field or the whole line, with its context and with what the line assigns to. */
uint64_t build_line_key(const BuildLine *line, const char *part);

/* Returns the macro that the field defines or undefines, and what follows its name; or NULL. */
const char *build_line_macro(const BuildLine *line, size_t index);

/* Returns the name to which the line gives one plain value, and what follows it; or NULL. */
const char *build_line_setting(const BuildLine *line);

/* Whether the line lists files that are not to be compiled. */
bool build_line_leaves_out(const BuildLine *line);

/* Whether the field, in a build file in `folder`, may bring the source or header `path` into the
 * build: by its name, by a wildcard, or by a folder that the line descends into or searches. */
bool build_line_names(const BuildLine *line, size_t index, const char *folder, const char *path);

/* Whether the name is that of a Makefile, a CMake or Meson file, a script or the like. */
bool path_is_build_file(const char *path);
/* Whether it is that of a document or a picture, which no build depends on. */
bool path_is_document(const char *path);
