/* The unit that the harness calls: the specimen, its stubs, and a function for each entry. */
#pragma once

#include "generate/input/entry.h"

/* These return C, which the caller frees: the specimen with what contracts need, and the whole. */
GString *glue_heading(const Stubs *stubs);
GString *glue_text(const Stubs *stubs, const Entries *entries);

/* The name of the function there that a trace of the entry follows. It takes the entry's arguments
 * and room for its result. The caller frees the name. */
char *glue_traced_name(const Entry *entry);
