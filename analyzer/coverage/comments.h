/* The comments of a C file, with the code that each is about. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct {
    /* Without its delimiters. Consecutive lines that hold only a // comment are one comment. */
    char *text;
    uint32_t line;
    /* Its own line if code comes before it there; else that of the next code, or 0 if none. */
    uint32_t code_line;
    /* The macro whose #define holds that code, or NULL. */
    char *macro;
} Comment;

/* Returns the comments (Comment) in order. `text` ends with a 0 at `length`. The caller frees the
 * array. */
GArray *comments_read(const char *text, size_t length);
