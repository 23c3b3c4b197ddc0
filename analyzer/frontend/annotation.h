/* The ACSL comments that stand before a function. */
#pragma once

#include "frontend/source.h"
#include "model/program.h"

/* Adds those before the declaration at `start` to the symbol's annotation. */
void annotation_read(Program *program, Symbol *symbol, Source *source, Position start);
