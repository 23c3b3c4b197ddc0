/* Fills in the runtimes' source, which is embedded as text with placeholders. */
#pragma once

#include "instrument/linkage.h"

/* Keeps the functions that are marked UNSEEN from the hooks of -finstrument-functions and -pg. */
void runtime_text_hide_functions(GString *text, const Sites *sites);

/* Appends a runtime file without its preprocessor lines. */
void runtime_text_append(GString *out, const unsigned char *source);

/* Replaces `name` with a string literal that holds the bytes. */
void runtime_text_set_literal(GString *text, const char *name, const void *bytes, size_t size);

/* Puts the tag into each name that starts with logicov_. */
void runtime_text_rename(const Linkage *linkage, uint64_t tag);

/* With no constructors, each probe asks whether its unit has started. `text` is the unit's. */
void runtime_text_start_lazily(const char *text, const Linkage *linkage);
