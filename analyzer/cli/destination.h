/* Where --output sends a command's result. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

typedef bool Emit(const void *data, FILE *out, GError **error);

/* "-" is standard output. A file is replaced only once the new one is whole. */
bool destination_write(const char *path, Emit *emit, const void *data, GError **error);

/* Notes that the command reads `path`, so that destination_write() refuses to replace it under any
 * name. */
void destination_protect(const char *path);

bool destination_is_folder(const char *path);
bool destination_has_color(const char *path);
