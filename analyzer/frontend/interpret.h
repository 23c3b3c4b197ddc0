/* Gives a function's predicates their problems. */
#pragma once

#include "frontend/translate.h"

/* What the functions of one unit share. */
typedef struct {
    Types types;
    GHashTable *callees;
    bool distrusts_floats;
} Interpreter;

void interpreter_init(Interpreter *interpreter, const Compiled *compiled);
void interpreter_clear(Interpreter *interpreter);

/* The syntax must carry the marks of the unit's predicates from `first` on. */
void interpret_function(Interpreter *interpreter, const Syntax *syntax, uint32_t first);
