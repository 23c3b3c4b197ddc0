/* Gives a function's predicates their problems. */
#pragma once

#include "frontend/lowering/translate.h"

/* What the functions of one unit share. */
typedef struct {
    Types types;
    GHashTable *callees;
} Interpreter;

void interpreter_init(Interpreter *interpreter, const Compiled *compiled);
void interpreter_clear(Interpreter *interpreter);

/* The syntax must carry the marks of the unit's predicates from `first` on. Where they get
 * no problem, or a weaker one, `withheld` says why. */
void interpret_function(Interpreter *interpreter, const Syntax *syntax, uint32_t first,
                        bool follows_error);
