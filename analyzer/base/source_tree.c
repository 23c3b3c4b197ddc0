#include "base/source_tree.h"

#include "base/path.h"

#include <dirent.h>
#include <sys/stat.h>

static bool is_scratch_folder(const char *name)
{
    return g_str_equal(name, "CMakeFiles") || g_str_equal(name, "meson-private");
}

bool source_tree_skips(const char *path)
{
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    for (char **name = names; *name; name++)
        if (**name == '.' || is_scratch_folder(*name))
            return true;
    return false;
}

bool source_tree_sets_aside(const char *name)
{
    static const char *const names[] = {"test",    "tests",  "examples",    "fuzz", "fuzzers",
                                        "fuzzing", "vendor", "third_party", NULL};
    return g_strv_contains(names, name);
}

/* Build folders hold many other files, which are not worth a stat each. */
static bool may_hold_c(const struct dirent *entry)
{
    return entry->d_name[0] != '.' && !is_scratch_folder(entry->d_name) &&
           (entry->d_type != DT_REG || path_is_c(entry->d_name));
}

void source_tree_list(const char *folder, GPtrArray *paths, GPtrArray *unreadable)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    DIR *listing = opendir(folder);
    if (!listing) {
        if (unreadable)
            g_ptr_array_add(unreadable, g_strdup(folder));
        return;
    }
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (may_hold_c(entry))
            g_ptr_array_add(names, g_build_filename(folder, entry->d_name, NULL));
    closedir(listing);
    g_ptr_array_sort(names, path_compare);

    for (unsigned i = 0; i < names->len; i++) {
        const char *path = names->pdata[i];
        struct stat status;
        if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode))
            source_tree_list(path, paths, unreadable);
        else if (path_is_c(path) && g_file_test(path, G_FILE_TEST_IS_REGULAR))
            g_ptr_array_add(paths, g_strdup(path));
    }
}
