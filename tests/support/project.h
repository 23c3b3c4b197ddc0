/* A scratch project in which a test runs commands as a user would. */
#pragma once

#include <cJSON.h>

typedef struct {
    char *root;
    /* Of the last command. `status` is 128 + N after signal N. */
    int status;
    char *out;
    char *err;
} Scratch;

/* Makes an empty folder that is its own project root. */
Scratch *scratch_new(void);
/* Removes the folder. */
void scratch_free(Scratch *scratch);

/* Writes a file below the root, with its folders. */
void scratch_write(Scratch *scratch, const char *path, const char *text);

/* Runs a shell command in the root, with the built logicov on PATH, and returns its status. */
int scratch_run(Scratch *scratch, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* As scratch_run, and fails the test unless the status is 0. Returns standard output. */
const char *scratch_ok(Scratch *scratch, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* As scratch_ok, and parses standard output. The caller frees the result. */
cJSON *scratch_json(Scratch *scratch, const char *command);
