/* Joining data folders. */
#pragma once

#include "store/project.h"

/* Adds the notes, hits, runs and losses of `inputs`, which end with NULL, to the data folder
 * `output`. Each may also be a folder that holds a .logicov. Everything is checked before anything
 * is written. Order and repetition make no difference. */
bool merge_folders(const char *const *inputs, const char *output, GError **error);
