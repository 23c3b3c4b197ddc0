#include "cli/command.h"

#include <stdio.h>

G_GNUC_PRINTF(1, 0) static void print_message(const char *format, va_list values)
{
    g_autofree char *message = g_strdup_vprintf(format, values);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(message), "\n", -1);
    g_autoptr(GString) out = g_string_new("logicov: ");
    for (char **line = lines; *line; line++) {
        text_append_visible(out, *line);
        g_string_append_c(out, '\n');
    }
    fflush(stdout);
    fputs(out->str, stderr);
}

void cli_note(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    print_message(format, values);
    va_end(values);
}

int cli_fail(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    print_message(format, values);
    va_end(values);
    return STATUS_ERROR;
}

int cli_fail_with(GError *error)
{
    cli_note("%s", error->message);
    g_error_free(error);
    return STATUS_ERROR;
}
