/* Where --output sends a command's result. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

typedef bool Emit(const void *data, FILE *out, GError **error);

/* "-" is standard output. A file is replaced only once the new one is whole. */
bool destination_write(const char *path, Emit *emit, const void *data, GError **error);

bool destination_is_folder(const char *path);
bool destination_has_color(const char *path);
