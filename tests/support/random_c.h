/* Random C functions, each around one predicate, and what must happen when they run. Nothing here
 * uses the analyzer: it is the independent truth. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    TERM_INPUT,
    /* A clause that holds a predicate of its own. */
    TERM_NESTED,
    TERM_CONSTANT,
    TERM_NOT,
    TERM_AND,
    TERM_OR,
    /* These evaluate both operands, in either order. */
    TERM_BIT_AND,
    TERM_BIT_OR,
    TERM_XOR,
    TERM_NOT_EQUAL,
    TERM_EQUAL,
} TermKind;

typedef struct Term Term;

typedef struct {
    Term *root;
    unsigned clause_count;
    /* The set of vectors that random_function_run() has met. */
    GHashTable *vectors;
} RandomPredicate;

struct Term {
    TermKind kind;
    Term *left;
    Term *right;
    /* A clause's place in its predicate's vectors. */
    unsigned letter;
    /* The number of an input, or the value of a constant. */
    unsigned value;
    RandomPredicate *inner;
};

typedef enum {
    /* Every operator, and constants. Input i is clause i. */
    SHAPE_PLAIN,
    SHAPE_NESTED,
    /* `predicate || die()` or `predicate && die()` */
    SHAPE_DYING,
    /* Has more than 4,096 paths. */
    SHAPE_WIDE,
} Shape;

typedef struct {
    Shape shape;
    /* RandomPredicate; the outermost is first. */
    GPtrArray *predicates;
    unsigned input_count;
    /* Under SHAPE_DYING, the result that leads to die(). */
    bool dies_on;
} RandomFunction;

RandomFunction *random_function_new(GRand *random, Shape shape);
void random_function_free(RandomFunction *function);

/* Evaluates the function on `inputs`, a T or F each, and records its vectors. Returns the
 * predicate's result, and sets `evaluated[i]` for each input that C evaluates. */
bool random_function_run(RandomFunction *function, const char *inputs, bool *evaluated);

/* Whether C allows the order in which input i was evaluated `place[i]`th, or never for -1. */
bool random_function_allows_order(const RandomFunction *function, const int *place);

typedef struct {
    unsigned pc, cc, gacc, cacc;
} TrueScore;

/* The requirements that the recorded vectors meet. */
TrueScore random_predicate_score(const RandomPredicate *predicate);

/* Returns C that defines f0, f1 and so on, each spelled at random. The caller frees it. */
char *random_program_text(GRand *random, const GPtrArray *functions);

/* The rest of the program. For each line "FUNCTION INPUTS" on standard input it prints the inputs
 * in the order of their evaluation, and then T, F, or D for die(). */
extern const char random_program_driver[];
