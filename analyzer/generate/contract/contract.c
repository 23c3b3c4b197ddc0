#include "generate/contract/contract.h"

#include "generate/contract/acsl.h"

#include <string.h>

const char contract_macros[] =
    "#pragma GCC diagnostic ignored \"-Wsign-compare\"\n"
    "#define FORALL(i, from, below, test) __extension__({ \\\n"
    "    int holds_ = 1; \\\n"
    "    long long i; \\\n"
    "    for (i = (from); holds_ && i < (long long)(below); i++) \\\n"
    "        holds_ = !!(test); \\\n"
    "    holds_; })\n"
    "#define EXISTS(i, from, below, test) (!FORALL(i, from, below, !(test)))\n";

static void condition_clear(void *data)
{
    g_free(((Condition *)data)->text);
    g_free(((Condition *)data)->code);
}

static GArray *conditions_new(void)
{
    GArray *conditions = g_array_new(FALSE, FALSE, sizeof(Condition));
    g_array_set_clear_func(conditions, condition_clear);
    return conditions;
}

static void skip(Contract *contract, const Words *words, Stretch clause, const char *why)
{
    g_autofree char *text = acsl_text(words, clause);
    g_ptr_array_add(contract->skipped, g_strdup_printf("'%s' is skipped: %s", text, why));
}

static void add_condition(Contract *contract, Acsl *acsl, Stretch clause)
{
    Stretch body = {clause.first + 1, clause.end};
    while (body.first + 2 < body.end && acsl_is(acsl->words, body.first + 1, ":"))
        body.first += 2;
    acsl->is_after_call = acsl_is(acsl->words, clause.first, "ensures");
    gsize kept = contract->snapshots->len;
    g_autofree char *why = NULL;
    char *code = acsl_translate(acsl, body, &why);
    if (!code) {
        g_string_truncate(contract->snapshots, kept);
        skip(contract, acsl->words, clause, why);
        return;
    }
    Condition condition = {acsl_text(acsl->words, body), code,
                           strstr(code, "FORALL(") || strstr(code, "EXISTS(")};
    g_array_append_val(acsl->is_after_call ? contract->promises : contract->requirements,
                       condition);
}

/* A quantifier has a semicolon of its own. */
static guint clause_end(const Words *words, guint at)
{
    for (unsigned binders = 0; at < words->len; at++) {
        binders += acsl_is(words, at, "\\forall") || acsl_is(words, at, "\\exists") ||
                   acsl_is(words, at, "\\let") || acsl_is(words, at, "\\lambda");
        if (acsl_is(words, at, ";") && binders-- == 0)
            break;
    }
    return at;
}

Contract *contract_parse(const char *annotation, const char *result)
{
    Contract *contract = g_new0(Contract, 1);
    *contract = (Contract){conditions_new(), conditions_new(), g_string_new(NULL),
                           .skipped = g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(GArray) words = acsl_split(annotation ? annotation : "");
    Acsl acsl = {words, result, .snapshots = contract->snapshots};
    /* All that follows `behavior` holds only under its assumptions. */
    bool in_behavior = false;
    for (Stretch clause = {0, 0}; clause.first < words->len; clause.first = clause.end + 1) {
        clause.end = clause_end(words, clause.first);
        in_behavior |= acsl_is(words, clause.first, "behavior");
        if (clause.end == clause.first)
            continue;
        if (in_behavior)
            skip(contract, words, clause, "behaviors are outside the subset; use ==>");
        else if (acsl_is(words, clause.first, "requires") ||
                 acsl_is(words, clause.first, "ensures"))
            add_condition(contract, &acsl, clause);
        else
            skip(contract, words, clause, "only requires and ensures are in the subset");
    }
    return contract;
}

void contract_free(Contract *contract)
{
    if (!contract)
        return;
    g_array_unref(contract->requirements);
    g_array_unref(contract->promises);
    g_string_free(contract->snapshots, TRUE);
    g_ptr_array_unref(contract->skipped);
    g_free(contract);
}
