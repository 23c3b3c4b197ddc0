/* C to model. The input is what the user's own compiler prints for `-E -dD`, so headers, macros
 * and #if branches are exactly those of the plain build. */
#pragma once

#include "frontend/tokens/options.h"
#include "model/sites.h"
#include "model/unit.h"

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
