/* Where an excuse may match, found without trying it on all the code. */
#pragma once

#include "coverage/inventory.h"

typedef struct ExcuseIndex ExcuseIndex;

/* It borrows both, and does no work until it is asked something. */
ExcuseIndex *excuse_index_new(const Result *result, const Inventory *inventory);
void excuse_index_free(ExcuseIndex *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ExcuseIndex, excuse_index_free)

/* Returns the first copy (PredicateCopy) of each predicate that the excuse may match, in the files
 * that it matches. The caller frees the array. */
GPtrArray *excuse_index_predicates(ExcuseIndex *index, const Excuse *excuse);

/* Returns the first function of the file that ends on or after the line, or NULL. */
const Function *excuse_index_function(ExcuseIndex *index, const char *path, uint32_t line);
