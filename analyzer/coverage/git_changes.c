#include "coverage/git_changes.h"

#include "base/error.h"
#include "base/path.h"
#include "coverage/git.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    const char *root;
    Changes *changes;
    /* Pathspecs, such as "*.c". */
    GHashTable *patterns;
    /* The paths that units read. */
    GHashTable *sources;
} Search;

static void add_source(Search *search, const char *path)
{
    if (!g_hash_table_add(search->sources, (char *)path) || *path == '/')
        return;
    g_autofree char *name = g_path_get_basename(path);
    const char *dot = strrchr(name, '.');
    g_hash_table_add(search->patterns, g_strconcat("*", dot ? dot : name, NULL));
}

/* Runs git with the search's pathspecs after `words`. */
static char *git_on_sources(const Search *search, const char *folder, const char *const *words,
                            char **environment, GError **error)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (; *words; words++)
        g_ptr_array_add(all, (char *)*words);
    g_ptr_array_add(all, "--");
    GHashTableIter patterns;
    g_hash_table_iter_init(&patterns, search->patterns);
    for (gpointer pattern; g_hash_table_iter_next(&patterns, &pattern, NULL);)
        g_ptr_array_add(all, pattern);
    g_ptr_array_add(all, NULL);
    return git_output(folder, (const char *const *)all->pdata, environment, error);
}

/* Keeps the file's time, by which git knows which of its entries to trust. */
static bool copy_index(const char *folder, const char *copy, GError **error)
{
    g_autofree char *relative = GIT(folder, error, "rev-parse", "--git-path", "index");
    if (!relative)
        return false;
    g_autofree char *index = path_resolve(relative, folder);
    g_autofree char *bytes = NULL;
    gsize size = 0;
    struct stat status;
    if (stat(index, &status) != 0)
        return true;
    if (!g_file_get_contents(index, &bytes, &size, error) ||
        !g_file_set_contents(copy, bytes, (gssize)size, error))
        return false;
    utimensat(AT_FDCWD, copy, (struct timespec[]){status.st_mtim, status.st_mtim}, 0);
    return true;
}

/* Tells a copy of the index about the untracked files, so that git can show them as new, or as
 * moved. Returns the environment that selects the copy. */
static char **index_with_untracked(const char *folder, const char *untracked, const char *scratch,
                                   GError **error)
{
    g_autofree char *index = g_build_filename(scratch, "index", NULL);
    g_autofree char *list = g_build_filename(scratch, "untracked", NULL);
    if (!copy_index(folder, index, error) || !g_file_set_contents(list, untracked, -1, error))
        return NULL;
    g_auto(GStrv) environment = g_environ_setenv(git_environment(), "GIT_INDEX_FILE", index, TRUE);
    g_auto(GStrv) adding =
        g_environ_setenv(g_strdupv(environment), "GIT_OBJECT_DIRECTORY", scratch, TRUE);
    const char *const words[] = {"--literal-pathspecs",
                                 "-c",
                                 "core.splitIndex=false",
                                 "-c",
                                 "core.hooksPath=/dev/null",
                                 "add",
                                 "--intent-to-add",
                                 "--pathspec-from-file",
                                 list,
                                 NULL};
    g_autofree char *output = git_output(folder, words, adding, error);
    return output ? g_steal_pointer(&environment) : NULL;
}

static char *diff(const Search *search, const char *folder, const char *base, char **environment,
                  GError **error)
{
    /* diff-index heeds none of the settings that change how `git diff` looks. With the whole file
     * as context, the patch shows which `#if` each line is under. */
    const char *const words[] = {
        "diff-index", "--patch",    "--unified=100000000", "--find-renames",      "-l0",
        "--text",     "--relative", "--ignore-cr-at-eol",  "--ignore-submodules", base,
        NULL};
    return git_on_sources(search, folder, words, environment, error);
}

static char *patch_of(const Search *search, const char *folder, const char *base, GError **error)
{
    const char *const words[] = {"ls-files", "--others", "--exclude-standard", NULL};
    g_autofree char *untracked = git_on_sources(search, folder, words, NULL, error);
    if (!untracked || !*untracked)
        return untracked ? diff(search, folder, base, NULL, error) : NULL;
    g_autofree char *scratch = g_dir_make_tmp("logicov-XXXXXX", error);
    if (!scratch)
        return NULL;
    g_auto(GStrv) environment = index_with_untracked(folder, untracked, scratch, error);
    char *patch = environment ? diff(search, folder, base, environment, error) : NULL;
    path_remove_tree(scratch);
    return patch;
}

static bool holds_source(const Search *search, const char *prefix)
{
    GHashTableIter sources;
    g_hash_table_iter_init(&sources, search->sources);
    for (gpointer path; g_hash_table_iter_next(&sources, &path, NULL);) {
        if (g_str_has_prefix(path, prefix))
            return true;
    }
    return false;
}

static bool read_repository(const Search *search, const char *prefix, const char *base,
                            GError **error);

static bool read_submodule(const Search *search, const char *outer_prefix, const char *outer_base,
                           const char *path, GError **error)
{
    g_autofree char *prefix = g_strconcat(outer_prefix, path, "/", NULL);
    if (!holds_source(search, prefix))
        return true;
    g_autofree char *outer = g_build_filename(search->root, outer_prefix, NULL);
    g_autofree char *folder = g_build_filename(search->root, prefix, NULL);
    g_autofree char *entry = g_strconcat(outer_base, ":./", path, NULL);
    g_autofree char *base = GIT(outer, NULL, "rev-parse", "--verify", "--quiet", entry);
    if (!base)
        base = GIT(folder, error, "hash-object", "-t", "tree", "/dev/null");
    if (base && read_repository(search, prefix, base, error))
        return true;
    g_prefix_error(
        error, "the submodule %s cannot be compared, and may need its history fetched: ", prefix);
    return false;
}

static bool read_repository(const Search *search, const char *prefix, const char *base,
                            GError **error)
{
    g_autofree char *folder = g_build_filename(search->root, prefix, NULL);
    g_autofree char *patch = patch_of(search, folder, base, error);
    g_autofree char *tracked = patch ? GIT(folder, error, "ls-files", "--stage") : NULL;
    if (!tracked)
        return false;
    if (!*tracked && !*patch)
        return error_set(error, "git ignores all of %s, so it cannot tell what changed", folder);
    changes_add_patch(search->changes, prefix, patch);

    g_auto(GStrv) entries = g_strsplit(tracked, "\n", -1);
    for (char **entry = entries; *entry; entry++) {
        g_autofree char *submodule =
            g_str_has_prefix(*entry, "160000 ") ? git_unquote(strchr(*entry, '\t') + 1) : NULL;
        if (submodule && !read_submodule(search, prefix, base, submodule, error))
            return false;
    }
    return true;
}

Changes *git_changes(const char *root, const char *revision, const Store *store, GError **error)
{
    g_autofree char *base = git_merge_base(root, revision, error);
    if (!base)
        return NULL;
    g_autoptr(GHashTable) patterns = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) sources = g_hash_table_new(g_str_hash, g_str_equal);
    Search search = {root, changes_new(revision), patterns, sources};
    g_hash_table_add(patterns, g_strdup("*.[ch]"));
    for (guint i = 0; i < store->units->len; i++) {
        const GArray *files = g_array_index(store->units, StoredUnit, i).unit->files;
        for (guint j = 0; j < files->len; j++)
            add_source(&search, g_array_index(files, SourceFile, j).path);
    }
    if (!read_repository(&search, "", base, error))
        g_clear_pointer(&search.changes, changes_free);
    return search.changes;
}
