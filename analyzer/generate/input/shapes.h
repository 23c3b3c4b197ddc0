/* What other folders need of shape.h: the guesses at which objects a specimen's pointers need. */
#pragma once

#include "generate/source/stubs.h"

typedef struct Shapes Shapes;

/* The stubs must outlive the result, and gain those for its callbacks. */
Shapes *shapes_new(Stubs *stubs);
void shapes_free(Shapes *shapes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Shapes, shapes_free)

/* Whether it is a plain integer, with a name such as `n` or `len`, and so counts an array. */
bool is_length_of_array(const Type *type, const char *name);
