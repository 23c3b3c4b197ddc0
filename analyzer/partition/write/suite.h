/* A design for a C function as a test program. */
#pragma once

#include "generate/suite/suite.h"
#include "partition/derive/derive.h"
#include "partition/design.h"

/* Returns the C file that is to lie at `path`, or NULL if no test can call the function, or an
 * input is not one of its own. */
GString *design_suite(const Design *design, const Derivation *derivation, Framework framework,
                      const char *path, GError **error);
