/* Answers in linear time for a formula in which no clause repeats and every vector is possible.
 * Private to the engine. */
#pragma once

#include "logic/needs.h"

/* Takes the census of all the formula's vectors. If clauses do repeat, this errs only towards too
 * much. */
void tree_census(Census *census, const Formula *formula);

/* Writes the full row that meets the most needs. `fixed` is NULL, or gives T or F for the clauses
 * that have no choice. Those may repeat. */
void tree_best_row(const Formula *formula, const Needs *needs, const char *fixed, char *row);

/* Gives the nodes values such that nothing masks node `leaf`, if constants allow that, and the
 * leaves lean as far as can be as `leanings` say: for each clause, towards true by so much if it is
 * positive, and else towards false. Occurrences of one clause may get different values. */
void tree_unmask(const Formula *formula, uint32_t leaf, const int32_t *leanings, bool *values);

/* Gives values to the clauses that a vector skipped, such that every clause that determines the
 * vector also determines the row. */
void tree_fill_row(const Formula *formula, const char *vector, char *row);
