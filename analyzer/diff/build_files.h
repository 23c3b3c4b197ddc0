/* What edits to Makefiles and their like may have done: set a macro, or bring a source into the
 * build. Nothing is run, so this goes by the words that they hold. */
#pragma once

#include "diff/history.h"
#include "frontend/lexer.h"

typedef struct BuildFiles BuildFiles;

/* It borrows the history. */
BuildFiles *build_files_new(const History *history);
void build_files_free(BuildFiles *files);

/* Whether the name is that of a Makefile, a CMake or Meson file, a script or the like. */
bool build_files_hold(const char *path);
/* Whether it is that of a document or a picture, which no build depends on. */
bool build_files_ignore(const char *path);

/* Whether any macro may have been set anew, and whether this one may. */
bool build_files_set_macros(const BuildFiles *files);
bool build_files_set_macro(const BuildFiles *files, const Token *name);

/* Whether the build files newly name one of the path's folders or, if `by_name`, the file itself.
 */
bool build_files_bring_in(BuildFiles *files, const char *path, bool by_name);

/* Whether the build files named the file before or, if `by_folder`, its own folder. */
bool build_files_named(BuildFiles *files, const char *path, bool by_folder);
