/* Single expressions and declarations that the compiler may read otherwise than libclang.
 * disputes.h follows them to the code that depends on them. */
#pragma once

#include "frontend/libclang/parse.h"

/* Whether it may have another type, or give one to the expression around it. */
bool quirk_of_type(const Parse *parse, CXCursor cursor);

/* Whether it may have another value as a constant, or give a structure another layout. */
bool quirk_of_value(const Parse *parse, CXCursor cursor);

/* That for a binary operator: a shift by too much, or the least integer divided by -1. They are
 * undefined, and so is signed overflow, but in a constant that wraps under every compiler. */
bool quirk_of_operation(CXCursor operation, CXCursor left, CXCursor right);

/* Whether it is made of literals, enumerators and sizes alone. */
bool quirk_is_plain_constant(CXCursor cursor);

/* Whether no compiler can fold it without optimising, as GCC does `x * 0`, `x - x` and
 * `(unsigned)x >= 0`, and as Clang does a const variable. */
bool quirk_is_plain_variable(const Parse *parse, CXCursor cursor);

/* Whether it is a call of __builtin_constant_p that GCC may answer otherwise. */
bool quirk_of_constancy(const Parse *parse, CXCursor cursor);

/* To GCC a bit-field's width is part of its type. */
bool quirk_of_bit_field(const Parse *parse, CXCursor cursor);
