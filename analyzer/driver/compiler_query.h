/* Questions that a compiler's driver answers without compiling. Each is asked once in a process.
 * `program` is as in CommandLine, and runs in `directory`, or in the current folder for NULL.
 * Safe on any thread. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Returns how many of the next words `option` takes, or -1 if the compiler does not tell. */
int compiler_query_values(const GPtrArray *program, const char *directory, const char *option);

bool compiler_query_is_clang(const GPtrArray *program, const char *directory);
