/* ACSL expressions as C. Private to contract.c. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Tokens that point into the text. */
typedef GArray Words;

/* Some of them; `end` is just past the last. */
typedef struct {
    guint first;
    guint end;
} Stretch;

typedef struct {
    const Words *words;
    const char *result;
    /* Takes the statements that keep \old values. */
    GString *snapshots;
    unsigned snapshot_count;
    /* \result and \old have a meaning. */
    bool is_after_call;
} Acsl;

Words *acsl_split(const char *text);

bool acsl_is(const Words *words, guint index, const char *text);

/* Returns the words as they were written, on one line. The caller frees it. */
char *acsl_text(const Words *words, Stretch stretch);

/* Returns a C expression; or NULL, and sets `why`. The caller frees both. */
char *acsl_translate(Acsl *acsl, Stretch stretch, char **why);
