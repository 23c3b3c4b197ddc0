/* The ACSL comments that stand before a function. */
#pragma once

#include "frontend/tokens/source.h"
#include "model/program.h"

/* Adds those before the declaration at `start` to the symbol's annotation. `names` are that
 * declaration's parameters, which become the definition's by position. */
void annotation_read(Program *program, Symbol *symbol, const GPtrArray *names, Source *source,
                     Position start);
