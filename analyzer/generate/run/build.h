/* Builds the harness around the glue, once it is sure what that can call. */
#pragma once

#include "generate/input/entry.h"
#include "generate/run/workshop.h"

/* Builds the program "harness", and fills `program` with its unit, which the caller frees.
 * Fails if that could call anything outside itself that is not allowed. */
Unit *build_harness(Workshop *workshop, const Entries *entries, Program *program, GError **error);
