#include "solve/specification.h"

#include "base/error.h"
#include "model/problem.h"
#include "solve/parse.h"

#include <string.h>

typedef struct {
    NameUse use;
    uint64_t symbol;
    /* Which formulas have it: 1 for the main one, and 2 for an assumption. */
    unsigned places;
    /* It stands elsewhere than alone to the right of `=`, as `idle` does in `state = idle`. */
    bool is_variable;
} Name;

typedef struct {
    Terms *terms;
    GHashTable *names;
    /* In C, each call gives a new value. */
    bool calls_vary;
    uint64_t symbol_count;
    /* Of the clause that is being read. */
    unsigned place;
    bool is_equation;
} Reading;

static Name *name_of(Reading *reading, const char *text)
{
    Name *name = g_hash_table_lookup(reading->names, text);
    if (!name) {
        name = g_new0(Name, 1);
        name->symbol = ++reading->symbol_count;
        g_hash_table_insert(reading->names, g_strdup(text), name);
    }
    name->places |= reading->place;
    return name;
}

static TermId resolve(const char *text, NameUse use, TermId peer, void *data)
{
    static const Sort sorts[] = {[USE_TRUTH] = {SORT_BOOL, 1},
                                 [USE_NUMBER] = {SORT_FLOAT, 64},
                                 [USE_INTEGER] = {SORT_SIGNED, 64}};
    Reading *reading = data;
    if (strchr("0123456789.'\"", *text) || g_ascii_strcasecmp(text, "null") == 0 ||
        g_ascii_strcasecmp(text, "true") == 0 || g_ascii_strcasecmp(text, "false") == 0)
        return 0;
    Name *name = name_of(reading, text);
    name->use = MAX(name->use, use);
    name->is_variable |= !peer || !reading->is_equation;
    bool is_call = strchr(text, '(') != NULL;
    return terms_add(
        reading->terms,
        (Term){TERM_INPUT, sorts[name->use],
               .input = !name->is_variable ? INPUT_OPAQUE
                        : is_call          ? INPUT_CALL
                                           : INPUT_VARIABLE,
               .value = is_call && reading->calls_vary ? ++reading->symbol_count : name->symbol,
               .name = text});
}

/* 1 / 2 is 0 in C, and a half elsewhere. */
static bool divides_integers(const Terms *terms, TermId id)
{
    const Term *term = terms_get(terms, id);
    return id && ((term->op == TERM_DIVIDE && term->sort.kind != SORT_FLOAT) ||
                  divides_integers(terms, term->operands[0]) ||
                  divides_integers(terms, term->operands[1]));
}

/* 2024-11-10 is hardly meant as 2003. */
static bool has_date(const char *text)
{
    return strchr(text, '-') && g_regex_match_simple("\\d-\\d+-\\d", text, 0, 0);
}

static TermId read_clause(Reading *reading, const char *text)
{
    reading->is_equation = strchr(text, '=') && !strpbrk(text, "<>+*/%&|^");
    TermId id = parse_clause_term(reading->terms, text, &(Names){resolve, reading}, NULL);
    if (id && !divides_integers(reading->terms, id) && !has_date(text)) {
        return id;
    }
    g_auto(GStrv) words = g_strsplit_set(text, strpbrk(text, "'\"") ? "" : " \t\r\n", -1);
    g_autofree char *joined = g_strjoinv("", words);
    g_autofree char *key = g_strconcat("?", joined, NULL);
    uint64_t symbol = name_of(reading, key)->symbol;
    return terms_add(reading->terms,
                     (Term){TERM_INPUT, SORT_OF_TRUTH, .input = INPUT_OPAQUE,
                            .value = reading->calls_vary ? ++reading->symbol_count : symbol,
                            .name = text});
}

static void read_clauses(Reading *reading, const ParsedFormula *parsed, unsigned place, GArray *ids)
{
    reading->place = place;
    for (guint i = 0; i < parsed->clauses->len; i++) {
        TermId id = read_clause(reading, g_array_index(parsed->clauses, ParsedLeaf, i).text);
        g_array_append_val(ids, id);
    }
}

static Problem *read_problem(Reading *reading, const ParsedFormula *parsed,
                             const GPtrArray *assumed, const char *const *texts)
{
    Problem *problem = problem_new();
    reading->terms = problem->terms;
    read_clauses(reading, parsed, 1, problem->clauses);
    for (guint i = 0; i < assumed->len; i++) {
        const ParsedFormula *assumption = assumed->pdata[i];
        g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(TermId));
        read_clauses(reading, assumption, 2, ids);
        Fact fact = {formula_term(problem->terms, assumption->formula, (const TermId *)ids->data),
                     texts[i], true};
        g_array_append_val(problem->facts, fact);
    }
    return problem;
}

static gboolean is_shared(void *text G_GNUC_UNUSED, void *name, void *data G_GNUC_UNUSED)
{
    return ((const Name *)name)->places == 3;
}

/* Whether a clause may change what a later one reads. */
static bool has_side_effects(const ParsedFormula *parsed)
{
    for (guint i = 0; i < parsed->clauses->len; i++)
        if (g_regex_match_simple("\\+\\+|--|[^=!<>]=[^=]|<<=|>>=",
                                 g_array_index(parsed->clauses, ParsedLeaf, i).text, 0, 0))
            return true;
    return false;
}

/* Each clause is a Boolean of its own, so a vector says all that there is to say. */
static bool is_plain(const Problem *problem)
{
    TermId latest = 0;
    for (guint i = 0; i < problem->clauses->len; i++) {
        TermId id = g_array_index(problem->clauses, TermId, i);
        if (id <= latest || terms_get(problem->terms, id)->op != TERM_INPUT)
            return false;
        latest = id;
    }
    return true;
}

static const char *likely_mend(const ParsedFormula *assumption)
{
    for (guint i = 0; i < assumption->clauses->len; i++) {
        const char *doubt = g_array_index(assumption->clauses, ParsedLeaf, i).doubt;
        if (doubt)
            return doubt;
    }
    return "check its spelling";
}

bool specification_problem(const ParsedFormula *parsed, const char *const *assumptions,
                           GBytes **problem, GError **error)
{
    g_autoptr(GPtrArray) assumed =
        g_ptr_array_new_with_free_func((GDestroyNotify)parsed_formula_free);
    for (const char *const *text = assumptions; *text; text++) {
        g_ptr_array_add(assumed, formula_parse(*text, false, error));
        if (!assumed->pdata[assumed->len - 1]) {
            g_prefix_error(error, "--assume: ");
            return false;
        }
    }
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Reading reading = {.names = names,
                       .calls_vary = parsed->formula->short_circuit && !*assumptions};
    /* The first reading learns what each name is. */
    problem_free(read_problem(&reading, parsed, assumed, assumptions));
    if (*assumptions && !g_hash_table_find(names, is_shared, NULL))
        return error_set(error, "--assume names nothing that the formula has; %s",
                         likely_mend(assumed->pdata[0]));
    Problem *read = read_problem(&reading, parsed, assumed, assumptions);
    bool says_nothing = is_plain(read) || (reading.calls_vary && has_side_effects(parsed));
    *problem = !*assumptions && says_nothing ? NULL : problem_encode(read);
    problem_free(read);
    return true;
}
