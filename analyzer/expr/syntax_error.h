/* Errors that point into a written expression. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Sets an error that shows the line of `text` with a caret under `place`. Returns false. */
bool syntax_error(GError **error, const char *text, const char *place, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
