/* Operands that run after all, because a type has a variable size:
 *
 *     sizeof(int[n++])        typeof(row++) copy;        static int (*row)[n++];
 */
#pragma once

#include "frontend/libclang/syntax.h"

/* Returns the code of the node that is flagged as unevaluated and yet runs. `first` is past `last`
 * if there is none. */
Extent variable_size_code(const Syntax *syntax, const Node *node);
