/* Where a unit's probes store, and the runtime that gets the hits out. The code that this makes
 * needs nothing from the link, so any linker command that took the plain object takes this one. */
#pragma once

#include "model/sites.h"
#include "model/unit.h"

typedef enum {
    /* runtime/linux.c: hits go straight to a mapped file. */
    RUNTIME_MAPPED,
    /* runtime/portable.c: ISO C, which writes a file at exit. */
    RUNTIME_PORTABLE,
    /* Hits stay in memory for logicov_dump(). */
    RUNTIME_FREESTANDING,
} Runtime;

/* The texts for ProbeOptions. */
typedef struct {
    char *hits;
    char *prologue;
    char *epilogue;
} Linkage;

/* The best runtime for the compiler and its target. */
Runtime linkage_choose(const Sites *sites);

/* `text` is the unit's preprocessed text, and `data` the absolute path of the data folder. The
 * runtime is linkage_choose()'s, or one of the two that work anywhere. */
Linkage *linkage_new(const Unit *unit, const Sites *sites, const char *text, Runtime runtime,
                     const char *data);
void linkage_free(Linkage *linkage);
