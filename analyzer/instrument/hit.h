/* The C expression that sets one byte of the hits. */
#pragma once

#include "instrument/probes.h"

typedef struct {
    ProbeStyle style;
    /* A C expression for the unit's hits. */
    const char *hits;
    bool is_gnu;
} HitWriter;

/* Appends an expression that sets the byte at `index`, a C expression without side effects. */
void hit_append(const HitWriter *writer, GString *text, const char *index);
