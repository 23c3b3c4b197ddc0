/* One field of a CSV file as an input's cells. */
#pragma once

#include "partition/space.h"

/* What is not of the input's type reads as a test with an invalid value. Fails where a
 * spreadsheet may have changed the value, or it can be read in two ways. */
bool cell_read(const Space *space, const Input *input, const char *field, bool has_decimal_comma,
               uint64_t *cells, GError **error);

/* Skips the apostrophe that keeps a spreadsheet from taking text for a formula. */
const char *cell_unescape(const char *field);

/* Returns the text with plain letters and digits for wide ones, and no spaces at its ends. The
 * caller frees it. */
char *cell_trim(const char *field);
