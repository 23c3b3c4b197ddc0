/* Few tests with which a failing gate passes. */
#pragma once

#include "coverage/verdict.h"

/* Fills in the verdict's steps from its checks. */
void shortest_way_find(Verdict *verdict);
