/* A scratch folder in which code around the specimen is built, and run in confinement. */
#pragma once

#include "generate/source/stubs.h"

typedef struct {
    const Stubs *stubs;
    char *folder;
    /* Owns the paths that were asked for. */
    GPtrArray *paths;
} Workshop;

Workshop *workshop_new(const Stubs *stubs, GError **error);
/* Deletes the folder. */
void workshop_free(Workshop *workshop);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workshop, workshop_free)

/* The path lasts as long as the workshop. */
const char *workshop_path(Workshop *workshop, const char *name);
bool workshop_write(Workshop *workshop, const char *name, const char *text, GError **error);

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define SANITIZERS "-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"

/* Runs the compiler with the user's options of those roles, and then `words`. */
bool workshop_compile(Workshop *workshop, unsigned roles, const char *const *words, GError **error);
enum {
    FOR_SOURCE = 1U << ROLE_OPTION | 1U << ROLE_PREPROCESSOR,
    FOR_PREPROCESSED = 1U << ROLE_OPTION,
};
/* Links `words` with the user's libraries into the program `name`. */
bool workshop_link(Workshop *workshop, const char *name, const char *const *words, GError **error);

/* Runs one of binutils, and returns its output. The caller frees it. */
char *workshop_tool(const char *const *words, GError **error);

/* Writes `text` as NAME.c, and that with probes as NAME.i. `prologue` declares logicov_hits.
 * `program` is NULL, or is filled. The caller frees the unit. */
Unit *workshop_instrument(Workshop *workshop, const char *name, const char *text,
                          const char *prologue, Program *program, GError **error);

/* Starts a program in an empty folder, under limits, with no input and a bare environment.
 * `descriptors` are three, each -1 for none, and become its 1, 3 and 4. Returns 0 on failure. */
GPid workshop_start(Workshop *workshop, const char *name, const int *descriptors, GError **error);
