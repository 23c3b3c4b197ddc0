/* An input's value in a test, as text. */
#pragma once

#include "partition/space.h"

/* What stands for an absent value where there must be some text. */
#define VALUE_ABSENT "(absent)"

/* The value itself, or NULL if it is absent. The caller frees it. */
char *value_text(const Space *space, const Input *input, const uint64_t *cells);

/* The value for a person: strings in quotes, and long ones cut short. The caller frees it. */
char *value_show(const Space *space, const Input *input, const uint64_t *cells);

/* "a = 1, b = 2", for a set of inputs. The caller frees it. */
char *values_show(const Space *space, const GArray *inputs, const uint64_t *cells);

/* An array's elements, as int64_t. The caller frees them. */
GArray *value_elements(const Space *space, const Input *input, const uint64_t *cells);

/* The number that is looked for in an array. */
int64_t value_sought(const Space *space, const Input *input, const uint64_t *cells);
