/* Checks on what commands print. */
#pragma once

#include "support/project.h"

/* Runs a command, and fails the test unless it has this status and its standard output and
 * standard error together hold `pattern`, in which * stands for any text. */
void expect(Scratch *scratch, const char *command, int status, const char *pattern);

/* Fails the test if the last command printed `text`. */
void expect_absent(const Scratch *scratch, const char *text);

/* Fails the test unless the member at a path such as "summary.cacc.met" or "predicates.0.line"
 * prints as `text`. A member that is not there prints as "absent". */
void expect_json(const cJSON *root, const char *path, const char *text);
