/* Makes libclang read C as the user's compiler does, going by that compiler's predefined macros. */
#pragma once

#include "model/sites.h"

/* Sets what `sites` says of the compiler. */
void dialect_describe(Sites *sites);

/* Returns the compiler's name and version. The caller frees it. */
char *dialect_compiler(const Sites *sites);

/* Returns libclang's arguments. The caller frees the array. */
GPtrArray *dialect_arguments(const Sites *sites, const char *const *flags);
