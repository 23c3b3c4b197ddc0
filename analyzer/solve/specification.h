/* The problem that a written formula poses, where no types are known.
 *
 * A name is a real number; a 64-bit integer if it is ever under % or a bit operator; and a Boolean
 * if it is only ever tested. A clause that is not arithmetic is free. */
#pragma once

#include "logic/parser.h"

/* Sets `problem` to bytes for Predicate.problem, or to NULL if there is nothing to reason about.
 * `assumptions` ends with NULL. Fails if one does not parse, or has nothing to do with the formula.
 */
bool specification_problem(const ParsedFormula *parsed, const char *const *assumptions,
                           GBytes **problem, GError **error);
