/* Line markers: # LINE "NAME" FLAGS. The compiler prints its own, and echoes those of a source. */
#pragma once

#include "frontend/tokens/source.h"

typedef struct {
    uint32_t line;
    /* With its quotes; empty if there is none. */
    Token name;
    bool enters;
    bool returns;
    bool is_system;
} Marker;

/* Reads a marker or a #line. */
Marker marker_read(const Token *directive);

/* Returns the name without its quotes and escapes. The caller frees it. */
char *marker_path(const Marker *marker);

/* Returns the Markers in the source that claim to enter or leave a file, or to start a section such
 * as "<built-in>". The caller frees the array. */
GArray *markers_written(Source *source);

/* Whether the compiler may have printed `marker` for one of those. */
bool marker_is_among(const Marker *marker, const GArray *written);
