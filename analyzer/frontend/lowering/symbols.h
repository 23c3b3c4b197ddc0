/* Fills a whole program with a unit's functions and variables. */
#pragma once

#include "frontend/lowering/interpret.h"

/* Takes any declaration at file scope in the user's files, and adds all that it names too. */
void symbols_add_declaration(Interpreter *interpreter, const Parse *parse, CXCursor cursor);

/* The syntax must carry the marks of its predicates. */
void symbols_add_body(Interpreter *interpreter, const Syntax *syntax);
