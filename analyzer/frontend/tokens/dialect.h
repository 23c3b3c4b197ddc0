/* Makes libclang read C as the user's compiler does, going by that compiler's predefined macros. */
#pragma once

#include "model/sites.h"

/* Sets what `sites` says of the compiler. */
void dialect_describe(Sites *sites);

/* Returns the compiler's name and version. The caller frees it. */
char *dialect_compiler(const Sites *sites);

/* Whether it is GCC or Clang, and not another that defines their macros. */
bool dialect_is_known(const Sites *sites);

/* Whether libclang has the compiler's processor, and so lays structures out as it does. */
bool dialect_knows_layout(const Sites *sites);

/* Returns libclang's arguments. The caller frees the array. */
GPtrArray *dialect_arguments(const Sites *sites, const char *const *flags);

/* The width of a type, from a macro such as __SIZEOF_INT__. */
uint8_t dialect_bits(const Sites *sites, const char *size_macro);

/* Whether floats have just their own precision, and NaN and infinity. */
bool dialect_keeps_to_ieee(const Sites *sites);

/* Appends a declaration that gives this error unless libclang has the compiler's type sizes. */
#define DIALECT_OTHER_SIZES "logicov: other type sizes"
void dialect_append_size_check(const Sites *sites, GString *text);
