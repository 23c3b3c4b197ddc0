#include "driver/compiler_query.h"

#include "driver/process.h"

enum { MOST_VALUES = 3 };

/* Returns what the compiler prints on standard output for these arguments. */
static const char *ask(const GPtrArray *program, const char *directory, GPtrArray *arguments)
{
    static GMutex lock;
    static GHashTable *known;
    g_autoptr(GString) key = g_string_new(directory);
    for (guint i = 0; i < program->len; i++)
        g_string_append_printf(key, "\n%s", (char *)program->pdata[i]);
    for (guint i = 0; i < arguments->len; i++)
        g_string_append_printf(key, "\n%s", (char *)arguments->pdata[i]);

    g_mutex_lock(&lock);
    if (!known)
        known = g_hash_table_new(g_str_hash, g_str_equal);
    char *answer = g_hash_table_lookup(known, key->str);
    if (!answer) {
        ProcessOptions options = {
            .directory = directory, .input = "/dev/null", .capture = true, .direct = true};
        CommandLine command = {.program = (GPtrArray *)program};
        g_autoptr(Process) process = process_start_compiler(&command, arguments, &options);
        process_finish(process);
        answer = g_strdup(process->out->str);
        g_hash_table_insert(known, g_strdup(key->str), answer);
    }
    g_mutex_unlock(&lock);
    return answer;
}

/* The version is printed only once a -dumpversion is left that the option has not taken. */
int compiler_query_values(const GPtrArray *program, const char *directory, const char *option)
{
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    g_ptr_array_add(arguments, (char *)option);
    for (int count = 0; count <= MOST_VALUES; count++) {
        g_ptr_array_add(arguments, "-dumpversion");
        if (g_ascii_isdigit(*ask(program, directory, arguments)))
            return count;
    }
    return -1;
}

bool compiler_query_is_clang(const GPtrArray *program, const char *directory)
{
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    g_ptr_array_add(arguments, "-print-resource-dir");
    return *ask(program, directory, arguments) != '\0';
}
