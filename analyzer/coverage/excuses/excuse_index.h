/* Where an excuse may match, found without trying it on all the code. */
#pragma once

#include "coverage/code/inventory.h"

typedef struct ExcuseIndex ExcuseIndex;

/* It borrows both, and does no work until it is asked something. */
ExcuseIndex *excuse_index_new(const Result *result, const Inventory *inventory);
void excuse_index_free(ExcuseIndex *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ExcuseIndex, excuse_index_free)

/* Returns the first copy (PredicateCopy) of each predicate that the excuse may match, in the files
 * that it matches. Unless `path` is NULL, only that file is searched. The caller frees the array.
 */
GPtrArray *excuse_index_predicates(ExcuseIndex *index, const Excuse *excuse, const char *path);

/* Returns the code without figures (ResultUnmeasured) that the excuse may match, whether that is
 * the result's or the inventory's. The caller frees the array. */
GPtrArray *excuse_index_unmeasured(ExcuseIndex *index, const Excuse *excuse);

/* Whether the file defines a function of that name. */
bool excuse_index_defines(ExcuseIndex *index, const char *path, const char *function);

/* Returns the first function of the file that ends on or after the line, or NULL. */
const Function *excuse_index_function(ExcuseIndex *index, const char *path, uint32_t line);
