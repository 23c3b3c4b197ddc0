/* What edits to Makefiles and their like may have done: set a macro, or bring a source into the
 * build. Nothing is run, so this goes by the words that they hold. */
#pragma once

#include "diff/history.h"
#include "frontend/tokens/lexer.h"

typedef struct BuildFiles BuildFiles;

/* It borrows the history. */
BuildFiles *build_files_new(const History *history);
void build_files_free(BuildFiles *files);

/* Whether any macro may have been set anew. */
bool build_files_set_macros(const BuildFiles *files);

/* Whether this one may, in a unit that was compiled with `flags`. */
bool build_files_set_macro(const BuildFiles *files, const Token *name, const char *flags);

/* The same for a macro of a generated header, which any changed file may have set. */
bool build_files_write_macro(const BuildFiles *files, const Token *name);

/* Whether the build files bring in the source or header now, and did not before. */
bool build_files_bring_in(BuildFiles *files, const char *path);

/* Whether they did before. */
bool build_files_named(BuildFiles *files, const char *path);
