/* Values as C writes them. */
#pragma once

#include "model/term.h"

/* Returns "12", "-1", "'a'", "NULL", "0.5" or "NAN", for the sort's `bits`. The caller frees it. */
char *literal_text(Sort sort, uint64_t bits, bool is_character);
