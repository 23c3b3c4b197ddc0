/* Starting afresh, while measured programs may still be running. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Forgets all hits. The caller holds the folder's exclusive lock. */
bool hits_forget(const char *data, GError **error);
