#include "solve/findings.h"

#include "logic/vector.h"

#include <string.h>

typedef struct {
    Proofs *proofs;
    const bool *has_facts;
    const Predicate *predicate;
    const Problem *problem;
} Review;

/* What became of the vectors that show one thing: a result, or a clause deciding with a value. */
typedef struct {
    bool is_possible;
    /* Some proof against them says more of the build than of the code. */
    bool is_by_design;
    const Impossibility *proof;
} Fate;

static bool reads_input(const Terms *terms, TermId clause)
{
    g_autofree bool *reads = g_new0(bool, clause + 1);
    for (TermId id = 1; id <= clause; id++) {
        const TermId *operands = terms_get(terms, id)->operands;
        reads[id] = terms_get(terms, id)->op == TERM_INPUT || reads[operands[0]] ||
                    reads[operands[1]] || reads[operands[2]];
    }
    return reads[clause];
}

/* A macro's body serves all its uses, and a clause that a macro makes constant, such as
 * `flags & FEATURE`, varies in another configuration, as does a `const` setting. */
static bool is_by_design(const Review *review, const Impossibility *proof)
{
    size_t count = 0;
    for (size_t i = 0; proof->pattern[i]; i++) {
        if (proof->pattern[i] != '*' &&
            (review->predicate->clauses[i].macro ||
             !reads_input(review->problem->terms, problem_clause(review->problem, i))))
            return true;
        count += proof->pattern[i] != '*';
    }
    bool has_facts =
        review->has_facts[proof - (const Impossibility *)review->proofs->reasons->data];
    if (review->predicate->macro || count != 1 || has_facts)
        return review->predicate->macro != NULL;
    /* System macros are not listed: `n > ULONG_MAX` is for other targets. */
    const char *text = review->predicate->clauses[strspn(proof->pattern, "*")].text;
    return review->predicate->macro_count ||
           g_regex_match_simple("\\bsizeof\\b|_(MAX|MIN)\\b", text, 0, 0);
}

static void note(const Review *review, Fate *fate, const Impossibility *proof)
{
    fate->is_possible |= !proof;
    fate->is_by_design |= proof && is_by_design(review, proof);
    fate->proof = fate->proof ? fate->proof : proof;
}

static bool is_suspect(const Fate *fate)
{
    return fate->proof && !fate->is_possible && !fate->is_by_design;
}

/* `u < 0` or `u >= 0`, also where u was promoted. */
static bool compares_unsigned_with_zero(const Terms *terms, TermId clause)
{
    const Term *term = terms_get(terms, clause);
    if (term->op != TERM_LESS && term->op != TERM_LESS_EQUAL)
        return false;
    const Term *value = terms_get(terms, term->operands[term->op == TERM_LESS_EQUAL]);
    if (value->op == TERM_CONVERT && value->sort.kind == SORT_SIGNED &&
        terms_get(terms, value->operands[0])->sort.bits < value->sort.bits)
        value = terms_get(terms, value->operands[0]);
    return value->sort.kind == SORT_UNSIGNED &&
           terms_is_zero(terms, term->operands[term->op == TERM_LESS]);
}

static void add_finding(Proofs *proofs, const char *kind, const char *subject, const char *claim,
                        const char *reason)
{
    bool repeats = g_str_has_prefix(reason, subject) &&
                   g_str_has_prefix(reason + strlen(subject), " cannot be ");
    g_autofree char *message = g_strdup_printf("%s %s: %s%s", subject, claim, repeats ? "it" : "",
                                               reason + (repeats ? strlen(subject) : 0));
    proofs_add_finding(proofs, kind, message);
}

static void find_unsigned_comparisons(const Review *review)
{
    const Problem *problem = review->problem;
    for (guint i = 0; !review->predicate->macro && i < problem->clauses->len; i++) {
        const Leaf *clause = &review->predicate->clauses[i];
        TermId term = problem_clause(problem, i);
        /* `level >= LOWEST` is right for any LOWEST. */
        if (clause->macro || !compares_unsigned_with_zero(problem->terms, term) ||
            !g_regex_match_simple("^\\(*0[uUlL]*\\b|\\b0[uUlL]*\\)*$", clause->text, 0, 0))
            continue;
        bool truth = terms_get(problem->terms, term)->op == TERM_LESS_EQUAL;
        add_finding(review->proofs, FINDING_UNSIGNED_COMPARISON, clause->text,
                    truth ? "is always true" : "is always false",
                    "an unsigned value is never below 0");
    }
}

static void find_constants(const Review *review, const VectorSet *vectors)
{
    const Formula *formula = review->predicate->formula;
    Fate results[2] = {{false, false, NULL}, {false, false, NULL}};
    g_autofree Fate *deciding = g_new0(Fate, 2 * (size_t)formula->clause_count);
    g_autofree uint8_t *marks = g_malloc(formula->clause_count);
    for (uint32_t i = 0; i < vectors->count; i++) {
        const char *vector = vector_set_at(vectors, i);
        const Impossibility *proof = proofs_against(review->proofs, vector);
        memset(marks, 0, formula->clause_count);
        note(review, &results[vector_mark(formula, vector, marks)], proof);
        for (size_t clause = 0; clause < formula->clause_count; clause++)
            if (marks[clause] >> MARK_FALSE_GAVE_FALSE)
                note(review, &deciding[2 * clause + (vector[clause] == 'T')], proof);
    }
    for (int result = 0; result < 2; result++)
        if (is_suspect(&results[!result]))
            add_finding(review->proofs, result ? FINDING_ALWAYS_TRUE : FINDING_ALWAYS_FALSE,
                        review->predicate->text, result ? "is always true" : "is always false",
                        results[!result].proof->reason);
    /* A clause that never decides with one value could be replaced by the other. */
    for (size_t i = 0;
         results[0].is_possible && results[1].is_possible && i < formula->clause_count; i++) {
        const Fate *fate = &deciding[2 * i + !is_suspect(&deciding[2 * i])];
        if (is_suspect(fate))
            add_finding(review->proofs, FINDING_REDUNDANT_CLAUSE,
                        review->predicate->clauses[i].text, "never matters", fate->proof->reason);
    }
}

void findings_add(Proofs *proofs, const bool *has_facts, const Predicate *predicate,
                  const Problem *problem, const VectorSet *vectors)
{
    Review review = {proofs, has_facts, predicate, problem};
    find_unsigned_comparisons(&review);
    if (vectors && proofs->findings->len == 0)
        find_constants(&review, vectors);
}
