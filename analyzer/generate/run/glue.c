#include "generate/run/glue.h"

#include "generate/suite/suite.h"
#include "harness_protocol.h"

GString *glue_heading(const Stubs *stubs)
{
    GString *out = g_string_new("#define __thread\n#define _Thread_local\n");
    stubs_write_renames(stubs, out);
    g_string_append_printf(out, "#include \"%s\"\n", stubs->specimen->path);
    stubs_write_includes(stubs, "#include <math.h>\n#include <string.h>\n", out);
    g_string_append(out, contract_macros);
    return out;
}

static char *entry_name(const Entry *entry)
{
    return g_strdup_printf("logicov_entry_%u", entry->index);
}

char *glue_traced_name(const Entry *entry)
{
    return contract_is_empty(entry->contract) ? entry_name(entry)
                                              : g_strdup_printf("logicov_traced_%u", entry->index);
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

static void write_entry(GString *out, const Entry *entry, char *(*name_of)(const Entry *))
{
    const Contract *contract = entry->contract;
    const char *result = suite_result(entry->function);
    const Type *type = entry->function->variable->type->target;
    g_autofree char *name = name_of(entry);
    g_string_append_printf(
        out, "__attribute__((unused)) static int %s(void *logicov_in, void *logicov_out)\n{\n",
        name);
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
        g_autofree char *name = entry_name(entry_at(entries, i));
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

GString *glue_text(const Stubs *stubs, const Entries *entries)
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
            write_entry(out, entry_at(entries, i), entry_name);
    /* A trace stops at integers of 128 bits, so it follows a copy that computes as C does. That
     * only guides the search: each input is judged by the entry that runs. */
    g_string_append(out, "#undef ACSL_EXACT\n#define ACSL_EXACT(x) (x)\n");
    for (guint i = 0; i < entries->entries->len; i++)
        if (!entry_at(entries, i)->obstacle && !contract_is_empty(entry_at(entries, i)->contract))
            write_entry(out, entry_at(entries, i), glue_traced_name);
    write_tables(out, entries);
    return out;
}
