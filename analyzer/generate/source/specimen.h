/* The C file for which tests are made. */
#pragma once

#include "driver/preprocess.h"

typedef struct {
    const Project *project;
    /* $CC or cc, with the user's flags. */
    CommandLine *command;
    /* As the user gave it, and absolute. */
    char *name;
    char *path;
    /* What the preprocessor made of it. */
    GString *text;
    Unit *unit;
    Sites *sites;
    Program *program;
} Specimen;

/* `flags` end with NULL. Fails if the file is missing or does not compile. The project must
 * outlive the result. */
Specimen *specimen_read(const Project *project, const char *name, const char *const *flags,
                        GError **error);
void specimen_free(Specimen *specimen);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Specimen, specimen_free)

/* Returns the function that the user's files define by that name, or fails with a suggestion. */
const Symbol *specimen_function(const Specimen *specimen, const char *name, GError **error);

/* Returns the Symbols of the variables that a test can set, and that the function or one that it
 * calls names. The caller frees the array. */
GPtrArray *specimen_globals(const Symbol *function);
