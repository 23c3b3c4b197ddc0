/* Answers in linear time for a formula in which no clause repeats and every vector is possible.
 * Private to the engine. */
#pragma once

#include "logic/needs.h"

/* Takes the census of all the formula's vectors. If clauses do repeat, this errs only towards too
 * much. */
void tree_census(Census *census, const Formula *formula);

/* Writes the full row that meets the most needs. */
void tree_best_row(const Formula *formula, const Needs *needs, char *row);

/* Gives values to the clauses that a vector skipped, such that every clause that determines the
 * vector also determines the row. */
void tree_fill_row(const Formula *formula, const char *vector, char *row);
