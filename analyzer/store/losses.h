/* The records of hits that were lost. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Records that hits were lost, under a `topic` by which the record can be replaced. A `sentence`
 * of NULL withdraws it. */
bool losses_save(const char *data, const char *topic, const char *sentence, GError **error);

/* Appends a sentence for each loss to `losses`, which frees them. */
bool losses_load(const char *data, GPtrArray *losses, GError **error);

/* The caller holds the folder's exclusive lock. */
bool losses_forget(const char *data, GError **error);
