/* Where a unit's probes store, and the runtime that gets the hits out. The code that this makes
 * needs nothing from the link, so any linker command that took the plain object takes this one. */
#pragma once

#include "model/sites.h"
#include "model/unit.h"

typedef enum {
    /* runtime/linux.c: hits go straight to a mapped file. */
    RUNTIME_MAPPED,
    /* The same, compiled with the unit even where logicov has it ready. */
    RUNTIME_MAPPED_SOURCE,
    /* runtime/portable.c: ISO C, which writes a file at exit. */
    RUNTIME_PORTABLE,
    /* Hits stay in memory for logicov_dump(). */
    RUNTIME_FREESTANDING,
} Runtime;

typedef struct {
    /* Where a mapped runtime is wanted and the target cannot have one, it gets the best it can. */
    Runtime wanted;
    /* The absolute path of the data folder. */
    const char *data;
    /* The option that asks for link-time optimisation, or "". */
    const char *lto;
} LinkageOptions;

/* The texts for ProbeOptions. */
typedef struct {
    GString *hits;
    GString *prologue;
    GString *epilogue;
} Linkage;

/* `text` is the unit's preprocessed text. */
Linkage *linkage_new(const Unit *unit, const Sites *sites, const char *text,
                     const LinkageOptions *options);
void linkage_free(Linkage *linkage);
