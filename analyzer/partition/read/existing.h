/* Reads the user's own tests from CSV: a header of input names, and then a row for each test. */
#pragma once

#include "partition/design.h"

enum { EXISTING_MAX_BYTES = 64 << 20 };

/* Returns ExistingTest, or NULL with an error that has the line. Other columns are ignored. */
GArray *existing_read(const Space *space, const char *path, GError **error);
