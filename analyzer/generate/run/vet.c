#include "generate/run/vet.h"

#include "generate/run/glue.h"
#include "generate/source/spelling.h"
#include "generate/suite/suite.h"

/* Appends a function that has just one clause, all on line `number` of the file "contract". */
static void write_trial(GString *out, const Symbol *function, const char *clause, guint number)
{
    g_autoptr(Contract) contract = contract_parse(clause, function, suite_result(function));
    const GArray *conditions =
        contract->promises->len ? contract->promises : contract->requirements;
    g_autoptr(GString) trial = g_string_new(NULL);
    g_string_printf(trial, "int logicov_trial_%u(int logicov_first", number);
    for (guint i = 0; i < function->parameters->len; i++) {
        g_autofree char *name = suite_parameter(function, i);
        const char *spelling = symbol_parameter(function, i)->spelling;
        spelling_declare(g_string_append(trial, ", "), spelling ? spelling : "int", name);
    }
    g_string_append_printf(trial, ") { %s%s", contract->snapshots->str, contract->assertions->str);
    suite_write_call(trial, function, true);
    g_string_append_printf(trial, "return !(%s); }", condition_at(conditions, 0)->code);
    g_string_append_printf(out, "#line %u \"contract\"\n%s\n", number,
                           g_strdelimit(trial->str, "\n", ' '));
}

static void note_skipped(GPtrArray *notes, const Symbol *function, const char *sentence,
                         bool is_requirement)
{
    g_ptr_array_add(notes, g_strdup_printf("%s: %s%s", function->variable->name, sentence,
                                           is_requirement ? "; inputs may not meet it" : ""));
}

static void add_clauses(GPtrArray *clauses, GPtrArray *owners, const Symbol *function,
                        GPtrArray *notes)
{
    g_autoptr(Contract) contract = contract_parse(function->annotation, function, "result");
    for (guint i = 0; i < contract->skipped->len; i++)
        note_skipped(notes, function, contract->skipped->pdata[i],
                     g_str_has_prefix(contract->skipped->pdata[i], "'requires"));
    const GArray *lists[] = {contract->requirements, contract->promises};
    for (size_t kind = 0; kind < G_N_ELEMENTS(lists); kind++) {
        for (guint i = 0; i < lists[kind]->len; i++) {
            g_ptr_array_add(clauses, g_strdup_printf("%s %s", kind ? "ensures" : "requires",
                                                     condition_at(lists[kind], i)->text));
            g_ptr_array_add(owners, (void *)function);
        }
    }
}

/* Returns the compiler's first error on that line of "contract", or NULL. The caller frees it. */
static char *complaint_at(const GError *failure, guint number)
{
    g_autofree char *text = g_strdup_printf("^contract:%u:\\d+: error: (.*?)( \\[-W.*)?$", number);
    g_autoptr(GRegex) pattern = g_regex_new(text, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return failure && g_regex_match(pattern, failure->message, 0, &match)
               ? g_match_info_fetch(match, 1)
               : NULL;
}

void vet_contracts(Workshop *workshop, const GPtrArray *functions, GPtrArray *notes)
{
    g_autoptr(GPtrArray) clauses = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) owners = g_ptr_array_new();
    g_autoptr(GString) text = glue_heading(workshop->stubs);
    for (guint i = 0; i < functions->len; i++)
        add_clauses(clauses, owners, functions->pdata[i], notes);
    for (guint i = 0; i < clauses->len; i++)
        write_trial(text, owners->pdata[i], clauses->pdata[i], i + 1);
    g_autoptr(GError) failure = NULL;
    if (clauses->len > 0 && workshop_write(workshop, "contracts.c", text->str, NULL))
        workshop_compile(workshop, FOR_SOURCE,
                         WORDS("-fsyntax-only", "-Werror=implicit-function-declaration",
                               workshop_path(workshop, "contracts.c")),
                         &failure);
    for (guint i = 0; i < owners->len; i++)
        ((Symbol *)owners->pdata[i])->annotation = "";
    for (guint i = 0; i < clauses->len; i++) {
        Symbol *function = owners->pdata[i];
        const char *clause = clauses->pdata[i];
        g_autofree char *complaint = complaint_at(failure, i + 1);
        g_autofree char *more =
            complaint ? g_strdup_printf("'%s' is skipped: it is not C: %s", clause, complaint)
                      : g_strdup_printf("%s%s;\n", function->annotation, clause);
        if (complaint)
            note_skipped(notes, function, more, g_str_has_prefix(clause, "requires"));
        else
            function->annotation = program_keep(workshop->stubs->specimen->program, more);
    }
}
