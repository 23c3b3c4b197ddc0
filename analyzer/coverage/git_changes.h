/* What changed in the project's sources, as git sees it. */
#pragma once

#include "coverage/changes.h"
#include "store/store.h"

/* Returns the changes from the merge base of `revision` and HEAD to the files as they are now,
 * committed or not. It covers C files and the other kinds of file that the store's units read, in
 * the project and its submodules. The caller frees the result. */
Changes *git_changes(const char *root, const char *revision, const Store *store, GError **error);
