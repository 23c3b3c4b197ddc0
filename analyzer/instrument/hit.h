/* The C expression that sets one byte of the hits. */
#pragma once

#include "instrument/probes.h"

typedef struct {
    ProbeStyle style;
    /* A C expression for the unit's hits. */
    const char *hits;
    /* What the compiler allows at the place. */
    bool is_gnu;
    bool has_x86_assembly;
} HitWriter;

HitWriter hit_writer(const Sites *sites, ProbeStyle style, const char *hits);

/* Appends an expression that sets the byte at `index`, a C expression without side effects. */
void hit_append(const HitWriter *writer, GString *text, const char *index);
