/* What must hold for a line of a C file to be compiled: the `#if` branches and the comment that it
 * is in. Conditions are compared as text, and never evaluated. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    /* Those around the next line, outermost first. */
    GArray *open;
    bool in_comment;
    /* The line so far, without comments and spaces, while backslashes or a comment carry it on. */
    GString *code;
} Conditions;

/* Stands before a file's first line. */
void conditions_init(Conditions *conditions);
void conditions_clear(Conditions *conditions);

void conditions_read_line(Conditions *conditions, const char *line);

/* For two versions of a file that stand before the same line: whether it has lost a condition, and
 * so may be compiled now where it was not. */
bool conditions_lifted(const Conditions *before, const Conditions *now);
