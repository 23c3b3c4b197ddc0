/* The record of each `logicov run`. */
#pragma once

#include "store/store.h"

/* Writes a run and returns its file's path, which the caller frees. A finished run takes the
 * place of an earlier one with the same command and status. */
char *runs_save(const char *data, const StoredRun *run, GError **error);

/* Reads one run file's bytes. The caller frees `run->command`. */
bool runs_decode(const uint8_t *bytes, size_t size, const char *path, StoredRun *run,
                 GError **error);

/* Returns the folder's StoredRuns, oldest first, without the one that this process is part of.
 * The caller frees the array. */
GArray *runs_load(const char *data, GError **error);

/* Forgets all runs, hits and losses, and the notes that were merged in. */
bool runs_forget(const char *data, GError **error);
