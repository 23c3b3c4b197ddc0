/* Finds where probes can do less and still record the same vectors. */
#pragma once

#include "frontend/libclang/syntax.h"

/* Whether this compilation may have any. */
bool shortcuts_are_safe(const Compiled *compiled);

/* Notes those of one function in the unit and its sites. Its predicates must be there already. */
void shortcuts_find(const Syntax *syntax);
