/* The options that reach the compiler proper. A wrapper script, a specs file or a configuration
 * file may add some to those of the command line, or drop some. */
#pragma once

#include "driver/command_line.h"

/* Returns the command's options for the language and the preprocessor, corrected by what the
 * compiler's driver says that it would do with `source` in `directory` (NULL for the current
 * folder). Returns NULL if the driver does not say. The caller frees the result. Safe on any
 * thread. */
char **effective_options(const CommandLine *command, bool is_clang, const char *source,
                         const char *directory);
