/* From hits, proofs and excuses to a predicate's counts. */
#pragma once

#include "coverage/result.h"

/* Starts an observation in which nothing has run. */
void observation_init(Observation *observation, const ResultPredicate *predicate);
void observation_copy(Observation *copy, const Observation *observation);
void observation_clear(Observation *observation);
/* `unit_hits` are those of the copy's whole unit. */
void observation_add_hits(Observation *observation, const PredicateCopy *copy,
                          const uint8_t *unit_hits);
void observation_add_vector(Observation *observation, const Formula *formula, const char *vector);

static inline bool observation_is_empty(const Observation *observation)
{
    return observation->vectors.count == 0 && observation->results == 0;
}

/* Returns the vector's index among those observed, or -1. */
int64_t observation_find(const Observation *observation, const char *vector);

/* What the logic engine needs. It borrows from both arguments. */
Evidence predicate_evidence(const ResultPredicate *predicate, const Observation *observed);

/* The counts that the predicate would have, had `observed` been seen. */
void predicate_score(const ResultPredicate *predicate, const Observation *observed,
                     Coverage *coverage);

/* Returns the state of each clause, before excuses. The caller frees the array. */
ClauseScore *predicate_clause_scores(const ResultPredicate *predicate);

/* As score_clause_pair, for what the predicate observed. Returns false if there is no vector to
 * show, which is always so for a wide predicate and for PC and CoC. */
bool predicate_clause_pair(const ResultPredicate *predicate, Criterion criterion, uint32_t clause,
                           const char *pair[2]);

/* What excuses the clause, or NULL. */
Excuse *predicate_clause_excuse(const ResultPredicate *predicate, uint32_t clause);

/* Returns the patterns that PC and CoC need not cover: the impossible ones, and those in which an
 * excused clause has the one value that it never had. The caller frees the set. */
VectorSet *predicate_waived_patterns(const ResultPredicate *predicate);

/* Scores each of `predicates` (ResultPredicate) by what it observed. */
void predicates_score(GArray *predicates);

/* Tells each of the predicate's excuses how many requirements it took out of the total. */
void predicate_credit_excuses(const ResultPredicate *predicate);

/* Keys for a GHashTable of ResultPredicate. Equal ones have the same counts and tests. */
guint predicate_state_hash(gconstpointer key);
gboolean predicate_state_equal(gconstpointer one, gconstpointer other);
