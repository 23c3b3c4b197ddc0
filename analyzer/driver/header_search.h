/* Finds, in the project, the headers that a compiler could not. */
#pragma once

#include "store/project.h"

typedef struct HeaderSearch HeaderSearch;

/* The project's files are listed on first need. Safe on any thread. */
HeaderSearch *header_search_new(const Project *project);
void header_search_free(HeaderSearch *search);

/* Returns the header that a compiler's `messages` call missing, or NULL. The caller frees it. */
char *header_search_missing(const char *messages);

/* Returns the folder that can only be the one meant for `header`, or NULL: the project has one
 * such header, and it lies above `source` or in a folder with a name such as `include` or `src`.
 * The caller frees it. */
char *header_search_obvious(HeaderSearch *search, const char *header, const char *source);

/* Returns a sentence with the flag that finds `header`. The caller frees it. */
char *header_search_advice(HeaderSearch *search, const char *header);
