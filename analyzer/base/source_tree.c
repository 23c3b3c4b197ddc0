#include "base/source_tree.h"

#include <dirent.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

int path_compare(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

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

bool path_is_c(const char *name)
{
    return g_str_has_suffix(name, ".c") || g_str_has_suffix(name, ".h");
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

char *path_resolve(const char *path, const char *directory)
{
    g_autofree char *joined = directory && !g_path_is_absolute(path)
                                  ? g_build_filename(directory, path, NULL)
                                  : g_strdup(path);
    char *resolved = realpath(joined, NULL);
    if (resolved)
        return resolved;
    g_autofree char *parent = g_path_get_dirname(joined);
    if (g_str_equal(parent, joined))
        return g_canonicalize_filename(joined, NULL);
    g_autofree char *resolved_parent = path_resolve(parent, NULL);
    g_autofree char *name = g_path_get_basename(joined);
    return g_canonicalize_filename(name, resolved_parent);
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int kind G_GNUC_UNUSED, struct FTW *walk G_GNUC_UNUSED)
{
    return remove(path);
}

void path_remove_tree(const char *folder)
{
    nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

bool path_is_within(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 &&
           (path[length] == '\0' || path[length] == '/' || folder[length - 1] == '/');
}
