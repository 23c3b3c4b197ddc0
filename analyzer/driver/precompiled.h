/* Precompiled headers. logicov needs a header's text, which a compiler that is given only the
 * precompiled file cannot print. */
#pragma once

#include "driver/command_line.h"

/* Changes the command's `arguments` to name the header in place of each precompiled file. `made`
 * maps the resolved paths of precompiled files, which need not exist, to those of their headers,
 * and may be NULL. The compiler runs in `directory`, or in the current folder for NULL. */
void precompiled_use_headers(CommandLine *command, const char *directory, GHashTable *made);
