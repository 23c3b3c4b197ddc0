#include "generate/source/specimen.h"

#include "base/error.h"
#include "base/path.h"
#include "base/text.h"

static CommandLine *compiler_command(const char *const *flags, GError **error)
{
    const char *compiler = g_getenv("CC");
    g_auto(GStrv) program = NULL;
    if (!g_shell_parse_argv(compiler && *compiler ? compiler : "cc", NULL, &program, error)) {
        g_prefix_error(error, "CC: ");
        return NULL;
    }
    /* Under CC="logicov cc gcc", the compiler is what follows. */
    bool is_wrapped = g_str_has_suffix(program[0], "logicov") && program[1] && program[2];
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)program + (is_wrapped ? 2 : 0));
    g_strv_builder_addv(builder, (const char **)flags);
    /* Otherwise the C library's headers have inline functions that call past the stubs. */
    g_strv_builder_add_many(builder, "-O0", "-U_FORTIFY_SOURCE", NULL);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    return command_line_parse((const char *const *)words, NULL);
}

static bool parse(Specimen *specimen, GError **error)
{
    ParseRequest request = {.source = specimen->name, .program = specimen->program};
    specimen->text = preprocess_text(specimen->command, specimen->name, NULL, error);
    if (specimen->text) {
        specimen->unit = preprocess_parse(specimen->project, specimen->command, &request,
                                          specimen->text, &specimen->sites, error);
        if (!specimen->unit)
            return false;
        if (!specimen->unit->error_count || preprocess_confirm(specimen->command, &request, error))
            return true;
    }
    g_prefix_error(error, "%s does not compile; its flags go after --\n", specimen->name);
    return false;
}

Specimen *specimen_read(const Project *project, const char *name, const char *const *flags,
                        GError **error)
{
    if (!g_file_test(name, G_FILE_TEST_IS_REGULAR)) {
        error_set(error, "%s: no such file; name one C source file", name);
        return NULL;
    }
    g_autoptr(Specimen) specimen = g_new0(Specimen, 1);
    specimen->project = project;
    specimen->name = g_strdup(name);
    specimen->path = path_resolve(name, NULL);
    specimen->program = program_new();
    specimen->command = compiler_command(flags, error);
    return specimen->command && parse(specimen, error) ? g_steal_pointer(&specimen) : NULL;
}

void specimen_free(Specimen *specimen)
{
    if (!specimen)
        return;
    if (specimen->text)
        g_string_free(specimen->text, TRUE);
    g_clear_pointer(&specimen->command, command_line_free);
    g_clear_pointer(&specimen->unit, unit_free);
    g_clear_pointer(&specimen->sites, sites_free);
    program_free(specimen->program);
    g_free(specimen->name);
    g_free(specimen->path);
    g_free(specimen);
}

const Symbol *specimen_function(const Specimen *specimen, const char *name, GError **error)
{
    const GArray *symbols = program_symbols(specimen->program);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < symbols->len; i++) {
        const Symbol *symbol = symbol_at(symbols, i);
        if (!symbol_is_function(symbol) || !symbol->line)
            continue;
        if (strcmp(symbol->variable->name, name) == 0)
            return symbol;
        g_ptr_array_add(names, (char *)symbol->variable->name);
    }
    g_ptr_array_add(names, NULL);
    const char *closest = text_closest(name, (const char *const *)names->pdata);
    if (closest)
        error_set(error, "%s defines no function '%s'; did you mean '%s'?", specimen->name, name,
                  closest);
    else
        error_set(error, "%s defines no function '%s'; check the name and the -D flags",
                  specimen->name, name);
    return NULL;
}

static bool is_constant(const Type *type)
{
    return type->is_const || (type->kind == TYPE_ARRAY && is_constant(type->target));
}

GPtrArray *specimen_globals(const Symbol *function)
{
    GPtrArray *globals = symbol_closure(function);
    for (guint i = globals->len; i-- > 0;) {
        const Symbol *symbol = globals->pdata[i];
        const Type *type = symbol->variable->type;
        if (symbol_is_function(symbol) || symbol->is_system || symbol->is_local ||
            is_constant(type) || type->size == 0)
            g_ptr_array_remove_index(globals, i);
    }
    return globals;
}
