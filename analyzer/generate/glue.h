/* The unit that the harness calls: the specimen, its stubs, and a function for each entry. */
#pragma once

#include "generate/entry.h"
#include "generate/workshop.h"

/* Takes out of the functions' annotations what is outside the subset or does not compile, and
 * appends a sentence on each such clause to `notes`. */
void glue_check_contracts(Workshop *workshop, const GPtrArray *functions, GPtrArray *notes);

/* Builds the program "harness", and fills `program` with its unit, which the caller frees.
 * Fails if that could call anything outside itself that is not allowed. */
Unit *glue_build(Workshop *workshop, const Entries *entries, Program *program, GError **error);

/* The name of an entry's function there, which takes its arguments and room for its result. The
 * caller frees it. */
char *glue_entry_name(const Entry *entry);
