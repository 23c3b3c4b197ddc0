/* Whether an excuse is about a given piece of code. */
#pragma once

#include "coverage/result/result.h"

/* It is a comment at a #define, and so is about that macro's uses in any file. */
bool excuse_is_at_definition(const Excuse *excuse);

/* It is about the lines of its own file that its target gives, as most comments are. */
bool excuse_is_local(const Excuse *excuse);

bool excuse_matches_file(const Excuse *excuse, const char *path);

/* Whether it matches any clause of a predicate, in a file that it matches. */
bool excuse_matches_predicate(const Excuse *excuse, const PredicateCopy *copy);

/* For a predicate that it matches. */
bool excuse_matches_clause(const Excuse *excuse, const Predicate *predicate, const Leaf *clause);

/* For a clause that it matches. */
bool excuse_matches_value(const Excuse *excuse, const Leaf *clause, bool value);

bool excuse_matches_unmeasured(const Excuse *excuse, const ResultUnmeasured *code);
