/* The one result behind every format and the gate. coverage/assemble.h makes one from C.
 *
 * It holds what is cheap. Costly detail is made on demand: the tests to add (coverage/plan.h),
 * which tests ran what (coverage/attribution.h), and sums by folder, function or macro
 * (coverage/groups.h). Paths may hold any bytes; all other text is valid UTF-8, and may hold
 * control characters. */
#pragma once

#include "config/excuse.h"
#include "coverage/tally.h"
#include "logic/score.h"
#include "solve/cache.h"
#include "solve/proofs.h"
#include "store/store.h"

/* The version of a result as JSON, which users keep as baselines. */
enum { RESULT_SCHEMA = 1 };

/* A source file that is judged. */
typedef struct {
    /* As in SourceFile. Empty for a formula. */
    const char *path;
    uint64_t hash;
    uint32_t switch_count;
    /* Its run of the result's predicates. */
    uint32_t first_predicate;
    uint32_t predicate_count;
    Coverage coverage;
} ResultFile;

/* A predicate as one unit compiled it. */
typedef struct PredicateCopy {
    const Unit *unit;
    const Predicate *predicate;
    /* The unit's index in the result's `units`, and in the store's. */
    uint32_t unit_index;
    const struct PredicateCopy *next;
} PredicateCopy;

/* What runs showed of a predicate. */
typedef struct {
    /* Empty for a wide predicate. */
    VectorSet vectors;
    /* Only for a wide predicate, and else NULL. As in Evidence. */
    uint8_t *marks;
    uint8_t results;
} Observation;

typedef struct {
    const ResultFile *file;
    /* The first copy, for its position, text, formula and clauses. Its `file` and `macros` are
     * indexes into `copies->unit`. */
    const Predicate *source;
    const PredicateCopy *copies;
    Observation observed;
    /* What is proved in all its copies, or NULL. */
    Proofs *proofs;
    /* NULL unless both values of every clause are excused. */
    Excuse *excuse;
    /* NULL, or for each clause and each of its values, what excuses that or NULL. */
    Excuse *(*clause_excuses)[2];
    Coverage coverage;
} ResultPredicate;

typedef struct {
    const char *file;
    /* 0 for a whole file. */
    uint32_t line;
    /* Its function's lines, or 0 where it may reach over the whole file. */
    uint32_t first_line;
    uint32_t last_line;
    /* May be NULL. */
    const char *function;
    const char *reason;
    /* NULL unless it is excused. */
    Excuse *excuse;
} ResultUnmeasured;

/* A folder that stays out of the total and the gate. */
typedef struct {
    /* "/" stands for everything outside the project. */
    const char *folder;
    uint32_t predicate_count;
    Coverage coverage;
} SetAside;

typedef enum {
    RESULT_MEASURED, /* report and gate */
    RESULT_ANALYZED, /* analyze: nothing ran */
    RESULT_FORMULA,  /* expr: one predicate, in no file */
} ResultKind;

typedef struct {
    ResultKind kind;
    /* What the listed tests are for. */
    Criterion criterion;
    /* Absolute. NULL for a formula. */
    const char *root;
    /* The revision since which predicates had to change to be here, or NULL. */
    const char *changed_since;

    GArray *files;      /* ResultFile, by path; some have no predicates */
    GArray *predicates; /* ResultPredicate, by file and position */
    Coverage summary;
    /* In the files, whole. */
    uint32_t switch_count;
    /* Only some predicates of its files were asked for. */
    bool splits_files;
    /* Predicates that --exclude or the configuration left out. */
    uint32_t excluded_count;

    GArray *set_aside;    /* SetAside, by folder */
    GArray *unmeasured;   /* ResultUnmeasured, by file and line */
    GPtrArray *not_built; /* paths, in order */
    GPtrArray *excuses;   /* Excuse: those that bear on what is judged, by file and line */

    /* The evidence. Each Unit has its compiler, flags and source hashes. The store has the runs,
     * stale units, losses and named tests, and is NULL unless RESULT_MEASURED. Both are borrowed.
     * json_evidence (report/json.h) gathers it all, with the revision. */
    GPtrArray *units;
    const Store *store;

    /* Proofs and inputs are sought, with this cache or with NULL. */
    bool uses_solver;
    Cache *cache;

    /* What the above point into. */
    GStringChunk *strings;
    GPtrArray *all_excuses;
    PredicateCopy *copies;
    Unit *formula_unit;
} Result;

/* Returns a result with nothing in it. */
Result *result_new(ResultKind kind, Criterion criterion);
void result_free(Result *result);

/* Returns the result for one formula. The lists end with NULL, and everything is copied.
 * `problem` is from solve/specification.h, or NULL. Fails if Z3 is needed and cannot be loaded. */
Result *result_from_formula(const Formula *formula, const char *text, const char *const *clauses,
                            const char *const *constants, GBytes *problem, Criterion criterion,
                            GError **error);

static inline const ResultFile *result_file(const Result *result, size_t index)
{
    return &g_array_index(result->files, ResultFile, index);
}

static inline const ResultPredicate *result_predicate(const Result *result, size_t index)
{
    return &g_array_index(result->predicates, ResultPredicate, index);
}

/* Whether a measured program was started at all. */
bool result_has_run(const Result *result);

void result_predicate_clear(ResultPredicate *predicate);
