#include "cli/output.h"

#include "base/error.h"
#include "coverage/doubts.h"
#include "coverage/selection.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

Criterion output_criterion(const Arguments *arguments, Criterion fallback)
{
    Criterion criterion = fallback;
    if (arguments_has(arguments, "criterion"))
        criterion_from_name(arguments_value(arguments, "criterion", NULL), &criterion);
    return criterion;
}

const Format *output_format(const Arguments *arguments)
{
    const char *name = arguments_value(arguments, "format", NULL);
    return name ? format_find(name) : format_for_path(arguments_value(arguments, "output", ""));
}

static bool wants_color(void)
{
    const char *no_color = getenv("NO_COLOR");
    return isatty(STDOUT_FILENO) && !(no_color && *no_color) && g_strcmp0(getenv("TERM"), "dumb");
}

static bool fail_to_write(const char *path, GError **error)
{
    return error_set(error, "cannot write %s: %s", path, g_strerror(errno));
}

typedef struct {
    const Format *format;
    const Result *result;
    const ReportOptions *options;
    const char *path;
} Writing;

static bool write_and_close(const Writing *writing, FILE *file, GError **error)
{
    if (!file)
        return fail_to_write(writing->path, error);
    bool made = writing->format->write(writing->result, writing->options, file, error);
    bool kept = !ferror(file);
    kept = fclose(file) == 0 && kept;
    return made && (kept || fail_to_write(writing->path, error));
}

/* The old file, which may be a baseline, stays whole until the new one is. */
static bool replace_file(const Writing *writing, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(writing->path);
    g_autofree char *temporary = g_strconcat(writing->path, ".XXXXXX", NULL);
    int descriptor = g_mkdir_with_parents(folder, 0777) == 0
                         ? g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, 0666)
                         : -1;
    if (descriptor < 0)
        return fail_to_write(writing->path, error);
    bool written = write_and_close(writing, fdopen(descriptor, "w"), error) &&
                   (rename(temporary, writing->path) == 0 || fail_to_write(writing->path, error));
    if (!written)
        unlink(temporary);
    return written;
}

static bool is_folder(const char *path)
{
    return g_str_has_suffix(path, "/") || g_file_test(path, G_FILE_TEST_IS_DIR);
}

static void note_hidden_problems(const Writing *writing)
{
    g_autoptr(GArray) problems = format_problems(writing->result, writing->options);
    if (problems->len == 0)
        return;
    const GateProblem *first = &g_array_index(problems, GateProblem, 0);
    cli_note("%s cannot show %u problem%s that the text format lists, such as: %s: %s%s%s",
             writing->format->name, problems->len, text_plural(problems->len),
             doubt_title(first->doubt), first->file ? first->file : "", first->file ? ": " : "",
             first->message);
}

static bool write_path(const Writing *writing, GError **error)
{
    const char *path = writing->path;
    g_autofree char *name = g_path_get_basename(path);
    if (path_is_c(name) || strcmp(name, CONFIG_FILE_NAME) == 0)
        return error_set(error, "--output names where the report goes, and %s is a source", path);
    if (is_folder(path))
        return error_set(error, "%s is a folder; give --output a file's name", path);
    GStatBuf status;
    if (g_lstat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return write_and_close(writing, fopen(path, "we"), error);
    return replace_file(writing, error);
}

int output_write(const Arguments *arguments, const Result *result, ReportOptions *options)
{
    Writing writing = {output_format(arguments), result, options,
                       arguments_value(arguments, "output", "-")};
    bool to_stdout = strcmp(writing.path, "-") == 0;
    if (writing.format->needs_files && result->kind == RESULT_FORMULA)
        return cli_fail(
            "%s is about places in files, and a formula has none; choose another format",
            writing.format->name);
    g_autofree char *in_folder = NULL;
    if (!to_stdout && writing.format->name_in_folder && is_folder(writing.path))
        writing.path = in_folder =
            g_build_filename(writing.path, writing.format->name_in_folder, NULL);
    if (writing.format->hides_problems)
        note_hidden_problems(&writing);
    options->color = to_stdout && wants_color();
    GError *error = NULL;
    bool written = to_stdout ? writing.format->write(result, options, stdout, &error)
                             : write_path(&writing, &error);
    return written ? STATUS_OK : cli_fail_with(error);
}
