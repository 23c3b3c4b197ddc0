#include "generate/glue.h"

#include "base/error.h"
#include "generate/spelling.h"
#include "generate/suite.h"
#include "harness_protocol.h"
#include "store/folder.h"

static const char harness_source[] = {
#include "harness.inc"
};
static const char protocol_source[] = {
#include "harness_protocol.inc"
};

static GString *glue_heading(const Stubs *stubs)
{
    GString *out = g_string_new("#define __thread\n#define _Thread_local\n");
    stubs_write_renames(stubs, out);
    g_string_append_printf(out, "#include \"%s\"\n", stubs->specimen->path);
    stubs_write_includes(stubs, "#include <math.h>\n#include <string.h>\n", out);
    g_string_append(out, contract_macros);
    return out;
}

/* Appends a function that has just one clause, all on line `number` of the file "contract". */
static void write_trial(GString *out, const Symbol *function, const char *clause, guint number)
{
    g_autoptr(Contract) contract = contract_parse(clause, suite_result(function));
    const GArray *conditions =
        contract->promises->len ? contract->promises : contract->requirements;
    g_autoptr(GString) trial = g_string_new(NULL);
    g_string_printf(trial, "int logicov_trial_%u(int logicov_first", number);
    for (guint i = 0; i < function->parameters->len; i++) {
        g_autofree char *name = suite_parameter(function, i);
        const char *spelling = symbol_parameter(function, i)->spelling;
        spelling_declare(g_string_append(trial, ", "), spelling ? spelling : "int", name);
    }
    g_string_append_printf(trial, ") { %s", contract->snapshots->str);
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
    g_autoptr(Contract) contract = contract_parse(function->annotation, "result");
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

void glue_check_contracts(Workshop *workshop, const GPtrArray *functions, GPtrArray *notes)
{
    g_autoptr(GPtrArray) clauses = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) owners = g_ptr_array_new();
    g_autoptr(GString) text = glue_heading(workshop->stubs);
    for (guint i = 0; i < functions->len; i++)
        add_clauses(clauses, owners, functions->pdata[i], notes);
    for (guint i = 0; i < clauses->len; i++)
        write_trial(text, owners->pdata[i], clauses->pdata[i], i + 1);
    const char *path = workshop_path(workshop, "contracts.c");
    g_autoptr(GError) failure = NULL;
    if (clauses->len > 0 && folder_write(path, text->str, text->len, NULL))
        workshop_compile(workshop, FOR_SOURCE,
                         WORDS("-fsyntax-only", "-Werror=implicit-function-declaration", path),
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

char *glue_entry_name(const Entry *entry)
{
    return g_strdup_printf("logicov_entry_%u", entry->index);
}

static void write_arguments(GString *out, const Entry *entry)
{
    for (guint i = 0; i < entry->function->parameters->len; i++) {
        const Field *field = type_field(entry->arguments->type, i);
        g_autofree char *type =
            g_strdup_printf("__typeof__(%s)", symbol_parameter(entry->function, i)->spelling);
        g_string_append_printf(out,
                               "%s %s = *(%s *)((char *)logicov_in + %" G_GUINT64_FORMAT ");\n",
                               type, field->name, type, field->bit_offset / 8);
    }
}

static void write_entry(GString *out, const Entry *entry)
{
    const Contract *contract = entry->contract;
    const char *result = suite_result(entry->function);
    const Type *type = entry->function->variable->type->target;
    g_autofree char *name = glue_entry_name(entry);
    g_string_append_printf(out, "static int %s(void *logicov_in, void *logicov_out)\n{\n", name);
    write_arguments(out, entry);
    for (guint i = 0; i < contract->requirements->len; i++)
        g_string_append_printf(out, "if (!(%s)) return %d;\n",
                               condition_at(contract->requirements, i)->code, OUTCOME_REJECTED);
    g_string_append_printf(out, "%slogicov_call_begins();\n", contract->snapshots->str);
    suite_write_call(out, entry->function, true);
    g_string_append(out, "logicov_call_ends();\n");
    if (type->kind != TYPE_VOID && type->size <= RUN_RESULT_BYTES)
        g_string_append_printf(out, "__builtin_memcpy(logicov_out, (void *)&%s, sizeof %s);\n",
                               result, result);
    for (guint i = 0; i < contract->promises->len; i++)
        g_string_append_printf(out, "if (!(%s)) return %u;\n",
                               condition_at(contract->promises, i)->code, OUTCOME_WRONG + i);
    g_string_append(out, "return 0;\n}\n");
}

static void write_tables(GString *out, const Entries *entries)
{
    const GPtrArray *functions = entries->shapes->functions;
    g_string_append(out, "int (*const logicov_entries[])(void *, void *) = {\n");
    for (guint i = 0; i < entries->entries->len; i++) {
        g_autofree char *name = glue_entry_name(entry_at(entries, i));
        g_string_append_printf(out, "%s,\n", entry_at(entries, i)->obstacle ? "0" : name);
    }
    g_string_append(out, "0};\nvoid *const logicov_globals[] = {\n");
    for (guint i = 0; i < entries->globals->len; i++)
        g_string_append_printf(out, "(void *)&%s,\n",
                               ((const Global *)entries->globals->pdata[i])->variable->name);
    g_string_append(out, "0};\nvoid (*const logicov_functions[])(void) = {\n");
    for (guint i = 0; i < functions->len; i++)
        g_string_append_printf(out, "(void (*)(void))%s,\n", (const char *)functions->pdata[i]);
    g_string_append(out, "0};\n");
}

static GString *glue_text(const Stubs *stubs, const Entries *entries)
{
    GString *out = glue_heading(stubs);
    g_string_append(
        out,
        "extern unsigned failing_allocation;\n"
        "void *test_malloc(size_t), *test_realloc(void *, size_t), test_free(void *);\n"
        "void logicov_call_begins(void), logicov_call_ends(void), logicov_leave(const char *);\n"
        "#define STUB_CANNOT_RETURN() logicov_leave(__func__)\n");
    stubs_write(stubs, NULL, out);
    for (guint i = 0; i < entries->entries->len; i++)
        if (!entry_at(entries, i)->obstacle)
            write_entry(out, entry_at(entries, i));
    write_tables(out, entries);
    return out;
}

static bool matches(const char *name, const char *pattern)
{
    return g_regex_match_simple(pattern, name, G_REGEX_RAW, 0);
}

/* What the harness or the compiler's own libraries define. */
static bool is_machinery(const Specimen *specimen, const char *name)
{
    const Symbol *symbol = program_find(specimen->program, name);
    return (symbol && !symbol_is_function(symbol)) ||
           matches(name,
                   "^(logicov_|test_(malloc|calloc|realloc|free|strn?dup)$|failing_allocation$|"
                   "__(asan|ubsan|sanitizer|start|stop)_|_GLOBAL_OFFSET_TABLE_$|__stack_chk_|"
                   "__[a-z]+[sdtxh][ifc][234]$|__(fix|float)[a-z]+$|__aarch64_|_Unwind_Resume$|__"
                   "gcc_personality)");
}

/* Checks what the unit calls. A call that reports a fault is led to logicov_fault, which is much
 * faster: `renames` takes objcopy's lines for that, and `handlers` the functions. */
static bool check_symbols(Workshop *workshop, GString *renames, GString *handlers, GError **error)
{
    const Specimen *specimen = workshop->stubs->specimen;
    g_autofree char *listing =
        workshop_tool(WORDS("nm", "-uP", workshop_path(workshop, "glue.o")), error);
    g_auto(GStrv) lines = listing ? g_strsplit(g_strchomp(listing), "\n", -1) : NULL;
    for (size_t i = 0; lines && lines[i]; i++) {
        const char *name = g_strdelimit(lines[i], " ", 0);
        if (matches(name, "^(__asan_report_|__ubsan_handle_|abort$|__assert_fail$)")) {
            g_string_append_printf(renames, "%s logicov_%s\n", name, name);
            g_string_append_printf(
                handlers,
                "void logicov_%s(void) { logicov_fault(\"%s\", __builtin_return_address(0)); }\n",
                name, name);
        } else if (stubs_reach(workshop->stubs, name) != REACH_REAL &&
                   !is_machinery(specimen, name)) {
            return error_set(error,
                             "%s calls %s in a way that no stub can replace, so nothing was run; "
                             "if it is safe to call on any input, give --allow %s",
                             specimen->name, name, name);
        }
    }
    return lines != NULL;
}

/* Constructors and cleanup attributes call functions without naming them in an expression. */
static bool check_hidden_calls(const Specimen *specimen, GError **error)
{
    const GArray *symbols = program_symbols(specimen->program);
    const char *text = specimen->text->str;
    bool has_assembly = false;
    for (guint i = 0; i < symbols->len; i++)
        has_assembly |= symbol_at(symbols, i)->has_assembly ||
                        (symbol_is_function(symbol_at(symbols, i)) && symbol_at(symbols, i)->line &&
                         !symbol_at(symbols, i)->body);
    bool hides_calls =
        has_assembly && matches(text, "(?m)^(?!#).*(__attribute(__)?|\\[\\[)[^;{]*\\b_*("
                                      "constructor|destructor|cleanup|ifunc|alias|init_array)");
    if (hides_calls || program_find(specimen->program, ""))
        return error_set(error,
                         "%s has inline assembly that could run without being called, so nothing "
                         "was run; leave it out with #if and a -D flag",
                         specimen->name);
    return true;
}

static bool write_file(Workshop *workshop, const char *name, const char *text, GError **error)
{
    return folder_write(workshop_path(workshop, name), text, strlen(text), error);
}

/* The unit's variables go to two sections of their own, which the harness restores before each
 * run; and only its tables stay visible. */
static bool edit_object(Workshop *workshop, const char *object, GError **error)
{
    g_autofree char *listing = workshop_tool(WORDS("size", "-A", object), error);
    if (!listing)
        return false;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "objcopy", "--redefine-syms",
                            workshop_path(workshop, "renames"), "--wildcard",
                            "--keep-global-symbol=logicov_*", object, NULL);
    g_auto(GStrv) lines = g_strsplit(listing, "\n", -1);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; lines[i]; i++) {
        char *name = g_strdelimit(lines[i], " ", 0);
        g_autofree char *option = g_strdup_printf("--rename-section=%s=logicov_%s", name,
                                                  strstr(name, "bss") == name + 1 ? "bss" : "data");
        if (matches(name, "^\\.(bss|data(?!\\.rel\\.ro))\\b") && g_hash_table_add(seen, name))
            g_strv_builder_add(builder, option);
    }
    g_auto(GStrv) words = g_strv_builder_end(builder);
    g_autofree char *output = workshop_tool((const char *const *)words, error);
    return output != NULL;
}

static bool link_harness(Workshop *workshop, GError **error)
{
    g_autoptr(GString) renames = g_string_new("# from to\n");
    g_autoptr(GString) source = g_string_new(harness_source);
    const char *glue = workshop_path(workshop, "glue.o");
    const char *harness = workshop_path(workshop, "harness.o");
    return check_symbols(workshop, renames, source, error) &&
           write_file(workshop, "renames", renames->str, error) &&
           write_file(workshop, "harness.c", source->str, error) &&
           write_file(workshop, "harness_protocol.h", protocol_source, error) &&
           edit_object(workshop, glue, error) &&
           workshop_compile(workshop, 0,
                            WORDS("-O1", "-fPIE", "-U_FORTIFY_SOURCE", "-c",
                                  workshop_path(workshop, "harness.c"), "-o", harness),
                            error) &&
           workshop_link(workshop, "harness", WORDS(SANITIZERS, "-pie", glue, harness), error);
}

Unit *glue_build(Workshop *workshop, const Entries *entries, Program *program, GError **error)
{
    static const char prologue[] = "unsigned char logicov_hits[LOGICOV_SLOTS + 8];\n"
                                   "const unsigned logicov_slot_count = LOGICOV_SLOTS;\n"
                                   "int logicov_keeps_data = 1;";
    if (!check_hidden_calls(workshop->stubs->specimen, error))
        return NULL;
    g_autoptr(GString) text = glue_text(workshop->stubs, entries);
    Unit *unit = workshop_instrument(workshop, "glue", text->str, prologue, program, error);
    bool is_compiled =
        unit && workshop_compile(workshop, FOR_PREPROCESSED,
                                 WORDS("-w", "-gdwarf-4", "-g1", "-fPIE", "-fno-lto", "-fno-common",
                                       SANITIZERS, "-fsanitize-coverage=trace-pc,trace-cmp", "-c",
                                       workshop_path(workshop, "glue.i"), "-o",
                                       workshop_path(workshop, "glue.o")),
                                 error);
    if (!is_compiled)
        g_prefix_error(error,
                       "%s does not build for this machine with sanitizers; set CC to a GCC or "
                       "Clang for this machine:\n",
                       workshop->stubs->specimen->name);
    if (!is_compiled || !link_harness(workshop, error))
        g_clear_pointer(&unit, unit_free);
    return unit;
}
