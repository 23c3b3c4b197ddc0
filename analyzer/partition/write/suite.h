/* A design for a C function as a test program. */
#pragma once

#include "generate/suite/suite.h"
#include "partition/derive/derive.h"
#include "partition/design.h"

/* Returns the C file that is to lie at `path`, or NULL if an input is not one of the function's. */
GString *design_suite(const Design *design, const Derivation *derivation, Framework framework,
                      const char *path, GError **error);
