/* Working memory that costs no allocation for the small formulas that nearly all are. */
#pragma once

#include <glib.h>
#include <string.h>

enum { SCRATCH_SMALL = 48 };

/* Declares `name`, an array of `count` zeroed elements that lasts to the end of the block. */
/* NOLINTBEGIN(bugprone-macro-parentheses): a type cannot stand in parentheses. */
#define SCRATCH(type, name, count)                                                                 \
    type name##_small[SCRATCH_SMALL];                                                              \
    g_autofree type *name##_large = NULL;                                                          \
    type *name = (count) > SCRATCH_SMALL ? (name##_large = g_new0(type, count))                    \
                                         : memset(name##_small, 0, (count) * sizeof(type))
/* NOLINTEND(bugprone-macro-parentheses) */
