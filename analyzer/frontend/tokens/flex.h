/* Flex's input, made fit for a C lexer. */
#pragma once

#include "frontend/tokens/source.h"

/* If the path is that of a scanner, changes the bytes of its patterns that would open a comment, a
 * literal or a directive, and so hide the actions after them. Every position stays. Call it before
 * source_lex. */
void flex_hide_patterns(const char *path, Source *source);
