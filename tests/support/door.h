/* A small measured project, and checks on what commands print. */
#pragma once

#include "support/project.h"

/* src/door.c has `paid && (age < 12 || guest)` in admit, at 3:9, and `n > 0` in sign, at 9:12.
 * tests/main.c calls admit with each argument's three digits, and sign with 1 and 0. */
Scratch *door_new(void);

/* Builds the project and runs it with these arguments. DOOR_GAP leaves only TFT unseen. */
void door_measure(Scratch *scratch, const char *arguments);
#define DOOR_GAP "000 100 190"

/* Runs a command, and fails the test unless it has this status and its standard output and
 * standard error together hold `pattern`, in which * stands for any text. */
void expect(Scratch *scratch, const char *command, int status, const char *pattern);

/* Fails the test if the last command printed `text`. */
void expect_absent(const Scratch *scratch, const char *text);

/* Fails the test unless the member at a path such as "summary.cacc.met" or "predicates.0.line"
 * prints as `text`. A member that is not there prints as "absent". */
void expect_json(const cJSON *root, const char *path, const char *text);
