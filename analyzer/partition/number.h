/* Numbers of any sort on one scale: a long double holds every 64-bit integer and every double. */
#pragma once

#include "model/term.h"

/* Reads all of a finite decimal or hexadecimal number. */
bool number_parse(const char *text, long double *number);
bool number_has_leading_zero(const char *text);
/* It is an integer that some 64-bit sort holds. */
bool number_is_whole(long double number);

/* Reads true, false, yes or no, in any case. */
bool truth_parse(const char *text, bool *truth);

long double number_from_bits(Sort sort, uint64_t bits);
/* Gives the nearest that the sort has. */
uint64_t number_bits(Sort sort, long double number);

/* Returns the next number up or down in the sort, or the same one at the sort's end. */
uint64_t number_step(Sort sort, uint64_t bits, int direction);

/* The number with the fewest digits that is no further than `slack` from `number`. */
long double number_rounded(long double number, long double slack);
