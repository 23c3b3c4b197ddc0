#include "config/glob.h"

#include <fnmatch.h>
#include <glib.h>
#include <limits.h>
#include <string.h>

/* Paths and globs are walked a name at a time. */
static const char *next_name(const char *path)
{
    path += strcspn(path, "/");
    return path + strspn(path, "/");
}

static bool is_name(const char *path, const char *name)
{
    size_t length = strlen(name);
    return strcspn(path, "/") == length && strncmp(path, name, length) == 0;
}

static bool name_matches(const char *glob, const char *path)
{
    char pattern[NAME_MAX + 1];
    char name[NAME_MAX + 1];
    g_strlcpy(pattern, glob, MIN(strcspn(glob, "/") + 1, sizeof pattern));
    g_strlcpy(name, path, MIN(strcspn(path, "/") + 1, sizeof name));
    return fnmatch(pattern, name, 0) == 0;
}

bool glob_matches(const char *glob, const char *path)
{
    bool anchored = *glob == '/' || is_name(glob, ".") || *next_name(glob);
    glob += strspn(glob, "/");
    path += strspn(path, "/");
    /* Where to try again, with the last ** taking one more folder. */
    const char *retry_glob = anchored ? NULL : glob;
    const char *retry_path = path;
    while (*glob) {
        if (is_name(glob, ".")) {
            glob = next_name(glob);
        } else if (is_name(glob, "**")) {
            glob = retry_glob = next_name(glob);
            retry_path = path;
        } else if (*path && name_matches(glob, path)) {
            glob = next_name(glob);
            path = next_name(path);
        } else if (retry_glob && *retry_path) {
            glob = retry_glob;
            path = retry_path = next_name(retry_path);
        } else {
            return false;
        }
    }
    return true;
}

const char *globs_match(const char *const *globs, const char *path)
{
    for (; globs && *globs; globs++) {
        if (glob_matches(*globs, path))
            return *globs;
    }
    return NULL;
}

bool glob_names(const char *glob, const char *name)
{
    for (; *glob; glob = next_name(glob)) {
        if (g_ascii_isalnum(*glob) && name_matches(glob, name))
            return true;
    }
    return false;
}
