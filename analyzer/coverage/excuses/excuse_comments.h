/* The excuses that a source's comments hold: logicov's own, and lcov's and gcovr's markers. */
#pragma once

#include "config/excuse.h"

/* Appends each Excuse to `excuses`. `text` ends with a 0 at `length`. Fails, naming the line, on
 * an excuse that is misspelt, has no reason, or is a region with only one end. */
bool excuse_comments_read(const char *path, const char *text, size_t length, GPtrArray *excuses,
                          GError **error);
