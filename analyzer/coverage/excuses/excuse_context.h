/* Tells one predicate from its twins: those with the same text, in a function of the same name.
 *
 * A context is a few short hashes, each of the predicate and some of the tokens around it. White
 * space, comments and braces are not among those, so layout does not change it. Users commit
 * contexts, so the way in which they are computed must never change. */
#pragma once

#include "coverage/result/result.h"

/* Keeps the tokens of the sources that it has read. */
typedef struct Contexts Contexts;

Contexts *contexts_new(const Project *project);
void contexts_free(Contexts *contexts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Contexts, contexts_free)

/* Returns a context that the predicate has and none of its twins does, or NULL if there is none.
 * `twins` (PredicateCopy) may hold the predicate itself. The caller frees the text. */
char *context_make(Contexts *contexts, const PredicateCopy *copy, const GPtrArray *twins);

/* Leaves in `twins` (PredicateCopy) only the one that the context means, or none. */
void context_select(Contexts *contexts, const char *context, GPtrArray *twins);

/* Whether the file's text defines the function, even if no build compiled it. */
bool context_text_defines(Contexts *contexts, const char *path, const char *function);
