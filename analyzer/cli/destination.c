#include "cli/destination.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const char *path;
    Emit *emit;
    const void *data;
} Destination;

bool destination_has_color(const char *path)
{
    const char *no_color = getenv("NO_COLOR");
    return strcmp(path, "-") == 0 && isatty(STDOUT_FILENO) && !(no_color && *no_color) &&
           g_strcmp0(getenv("TERM"), "dumb");
}

static bool fail_to_write(const char *path, GError **error)
{
    return error_set(error, "cannot write %s: %s", path, g_strerror(errno));
}

static bool write_and_close(const Destination *destination, FILE *file, GError **error)
{
    if (!file)
        return fail_to_write(destination->path, error);
    bool made = destination->emit(destination->data, file, error);
    bool kept = !ferror(file);
    kept = fclose(file) == 0 && kept;
    return made && (kept || fail_to_write(destination->path, error));
}

/* The old file, which may be a baseline, stays whole until the new one is. */
static bool replace_file(const Destination *destination, GError **error)
{
    const char *path = destination->path;
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *temporary = g_strconcat(path, ".XXXXXX", NULL);
    int descriptor = g_mkdir_with_parents(folder, 0777) == 0
                         ? g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, 0666)
                         : -1;
    if (descriptor < 0)
        return fail_to_write(path, error);
    bool written = write_and_close(destination, fdopen(descriptor, "w"), error) &&
                   (rename(temporary, path) == 0 || fail_to_write(path, error));
    if (!written)
        unlink(temporary);
    return written;
}

bool destination_write(const char *path, Emit *emit, const void *data, GError **error)
{
    if (strcmp(path, "-") == 0)
        return emit(data, stdout, error);
    if (g_str_has_suffix(path, "/") || g_file_test(path, G_FILE_TEST_IS_DIR))
        return error_set(error, "%s is a folder; give --output a file's name", path);
    Destination destination = {path, emit, data};
    GStatBuf status;
    if (g_lstat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return write_and_close(&destination, fopen(path, "we"), error);
    return replace_file(&destination, error);
}
