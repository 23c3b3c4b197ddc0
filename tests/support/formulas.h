/* Questions that only tests ask of formulas. */
#pragma once

#include "solve/parse.h"

bool vector_determines(const Formula *formula, const char *vector, uint32_t clause);

/* Returns the Boolean term of a written formula, or 0 with an error. */
TermId parse_formula_term(Terms *terms, const char *text, const Names *names, GError **error);
