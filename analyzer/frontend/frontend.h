/* C to model. The input is what the user's own compiler prints for `-E -dD`, so headers, macros
 * and #if branches are exactly those of the plain build. */
#pragma once

#include "model/program.h"
#include "model/sites.h"
#include "model/unit.h"

typedef struct {
    /* The project root, absolute and with links resolved. */
    const char *root;
    /* The folder in which the compiler ran. */
    const char *directory;
    /* The file that holds the compiled source: a copy, where that came from standard input. */
    const char *source;
    /* The lists end with NULL, and may be NULL. */
    /* The compiler's options. Those that change the language or the types are used. */
    const char *const *flags;
    /* The compiler did not say which options it gets, so no proof is safe. */
    bool may_have_other_flags;
    /* Assertion macros besides `assert`. */
    const char *const *assertions;
    /* Functions that never return and are not declared so. */
    const char *const *noreturn;
    /* 0 for the default. */
    uint32_t path_limit;
    /* Leaves the predicates without problems, which saves time if nothing will solve them. */
    bool skips_meaning;
    /* Finds where probes can do less. The hits then need unit_add_implied_hits(). */
    bool takes_shortcuts;
    /* Unless NULL, an empty program that is filled with the whole of the unit. */
    Program *program;
} FrontendOptions;

/* Changes the environment, so call it before any thread starts. Deep code needs it. */
void frontend_prepare(void);

/* Loads libclang, which takes long enough to be worth doing while the preprocessor runs.
 * Optional, and safe on any thread. */
bool frontend_load(GError **error);

/* Returns the unit in `text`, which ends with a 0 at `length`. Code that cannot be understood is
 * listed as unmeasured. Fails if libclang is missing or a limit is passed. The caller frees the
 * unit and, if `sites` is not NULL, `*sites`. Safe on any thread. */
Unit *frontend_read(const char *text, size_t length, const FrontendOptions *options, Sites **sites,
                    GError **error);
