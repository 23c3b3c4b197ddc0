/* Finds the loops that are worth a second copy without probes (instrument/loop_copies.h). */
#pragma once

#include "frontend/libclang/syntax.h"

/* Returns whether the node is such a loop, and if so fills in its site. */
bool loop_locate(const Syntax *syntax, Node *node, LoopSite *site);
