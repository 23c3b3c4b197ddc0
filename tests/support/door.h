/* A small measured project. */
#pragma once

#include "support/project.h"

/* src/door.c has `paid && (age < 12 || guest)` in admit, at 3:9, and `n > 0` in sign, at 9:12.
 * tests/main.c calls admit with each argument's three digits, and sign with 1 and 0. */
Scratch *door_new(void);

/* Builds the project and runs it with these arguments. DOOR_GAP leaves only TFT unseen. */
void door_measure(Scratch *scratch, const char *arguments);
#define DOOR_GAP "000 100 190"
