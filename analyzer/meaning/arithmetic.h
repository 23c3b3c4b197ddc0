/* C's operators as terms. In all of these a term of 0 is a value that is not understood, and an
 * operand of 0 gives a result of 0. */
#pragma once

#include "model/program.h"

TermId arithmetic_constant(Terms *terms, const Construct *constant);

TermId arithmetic_convert(Terms *terms, TermId operand, const Type *type);

TermId arithmetic_unary(Terms *terms, const Construct *unary, TermId operand);

TermId arithmetic_binary(Terms *terms, const Construct *binary, TermId left, TermId right);

/* What `x op= y`, `x++` or `x--` stores, before it is cut to a bit-field's width. */
TermId arithmetic_update(Terms *terms, const Construct *update, TermId old, TermId operand);

/* The sort of what an object holds, which for a bit-field is narrower than its type's. */
Sort arithmetic_stored_sort(const Construct *object);
