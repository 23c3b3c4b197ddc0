#include "store/project.h"

#include "base/error.h"
#include "base/source_tree.h"
#include "store/folder.h"

#include <cJSON.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <xxhash.h>

/* Resolves the links in as much of `path` as exists. */
static char *resolve(const char *path)
{
    char resolved[PATH_MAX];
    if (realpath(path, resolved))
        return g_strdup(resolved);
    g_autofree char *parent = g_path_get_dirname(path);
    if (strcmp(parent, path) == 0)
        return g_canonicalize_filename(path, NULL);
    g_autofree char *resolved_parent = resolve(parent);
    g_autofree char *name = g_path_get_basename(path);
    return g_canonicalize_filename(name, resolved_parent);
}

/* Returns the first answer that `ask` gives, from `start` upwards. */
static char *search_upwards(const char *start, char *(*ask)(const char *folder))
{
    g_autofree char *folder = g_strdup(start);
    for (;;) {
        char *answer = ask(folder);
        char *slash = strrchr(folder, '/');
        if (answer || !slash || strcmp(folder, "/") == 0)
            return answer;
        slash[slash == folder] = '\0';
    }
}

static char *if_marked(const char *folder)
{
    bool marked = folder_holds(folder, CONFIG_FILE_NAME) || folder_holds(folder, DATA_FOLDER_NAME);
    return marked ? g_strdup(folder) : NULL;
}

static char *if_work_tree(const char *folder)
{
    if (!folder_holds(folder, ".git"))
        return NULL;
    g_autofree char *link = folder_text(folder, ".git");
    g_autofree char *parent = g_path_get_dirname(folder);
    if (strcmp(parent, folder) == 0)
        return g_strdup(folder);
    g_autofree char *outer = search_upwards(parent, if_work_tree);
    if (!outer)
        return g_strdup(folder);
    /* A submodule that was cloned before it was added keeps a repository of its own. */
    g_autofree char *modules = folder_text(outer, ".gitmodules");
    g_autofree char *entry = g_strdup_printf("path = %s\n", folder + strlen(outer) + 1);
    bool is_submodule = (link && strstr(link, "/modules/")) || (modules && strstr(modules, entry));
    return is_submodule ? g_steal_pointer(&outer) : g_strdup(folder);
}

static char *line_after(const char *folder, const char *name, const char *key)
{
    g_autofree char *text = folder_text(folder, name);
    const char *line = text ? strstr(text, key) : NULL;
    return line ? g_strndup(line + strlen(key), strcspn(line + strlen(key), "\r\n")) : NULL;
}

static char *meson_source(const char *folder)
{
    g_autofree char *text = folder_text(folder, "meson-info/meson-info.json");
    cJSON *info = text ? cJSON_Parse(text) : NULL;
    const cJSON *directories = cJSON_GetObjectItem(info, "directories");
    char *source = g_strdup(cJSON_GetStringValue(cJSON_GetObjectItem(directories, "source")));
    cJSON_Delete(info);
    return source;
}

static char *autoconf_source(const char *folder)
{
    g_autofree char *quoted = line_after(folder, "config.status", "\nsrcdir=");
    g_autofree char *source = quoted ? g_shell_unquote(quoted, NULL) : NULL;
    return source ? g_canonicalize_filename(source, folder) : NULL;
}

static char *if_build_folder(const char *folder)
{
    g_autofree char *source =
        line_after(folder, "CMakeCache.txt", "\nCMAKE_HOME_DIRECTORY:INTERNAL=");
    if (!source)
        source = meson_source(folder);
    if (!source)
        source = autoconf_source(folder);
    return source && g_file_test(source, G_FILE_TEST_IS_DIR) ? resolve(source) : NULL;
}

static char *find_declared_root(const char *start)
{
    char *root = search_upwards(start, if_marked);
    return root ? root : search_upwards(start, if_work_tree);
}

static char *find_root(const char *start)
{
    char *root = find_declared_root(start);
    if (root)
        return root;
    g_autofree char *source = search_upwards(start, if_build_folder);
    if (!source)
        return g_strdup(start);
    root = find_declared_root(source);
    return root ? root : g_steal_pointer(&source);
}

static char *path_setting(const char *name)
{
    const char *value = g_getenv(name);
    return value && *value ? resolve(value) : NULL;
}

Project *project_find(const char *directory)
{
    Project *project = g_new0(Project, 1);
    project->root = path_setting("LOGICOV_ROOT");
    if (!project->root) {
        g_autofree char *start = resolve(directory ? directory : ".");
        project->root = find_root(start);
    }
    project->data = path_setting("LOGICOV_DIR");
    if (!project->data) {
        g_autofree char *data = g_build_filename(project->root, DATA_FOLDER_NAME, NULL);
        project->data = resolve(data);
    }
    return project;
}

static bool is_source_folder(const char *folder)
{
    return folder_holds(folder, "CMakeLists.txt") || folder_holds(folder, "meson.build") ||
           folder_holds(folder, "configure");
}

char *project_source_in_command(const char *const *words)
{
    g_autofree char *here = resolve(".");
    g_autofree char *root = find_declared_root(here);
    if (root || is_source_folder(here))
        return NULL;
    /* The words may hold a shell's whole script. */
    g_autofree char *line = g_strjoinv(" ", (char **)words);
    g_auto(GStrv) parts = g_strsplit_set(line, " \t\n;&|'\"", -1);
    for (char **part = parts; *part; part++) {
        const char *word = *part + (g_str_has_prefix(*part, "-S") ? 2 : 0);
        g_autofree char *path =
            g_str_has_suffix(word, "/configure") ? g_path_get_dirname(word) : g_strdup(word);
        g_autofree char *folder = *path && is_source_folder(path) ? resolve(path) : NULL;
        if (folder && !path_is_within(folder, here))
            return g_steal_pointer(&folder);
    }
    return NULL;
}

void project_free(Project *project)
{
    if (!project)
        return;
    g_free(project->root);
    g_free(project->data);
    g_strfreev(project->assertions);
    g_strfreev(project->noreturn);
    g_free(project);
}

static const char *const data_parts[] = {"hits", "runs", "lost", "units", NULL};

/* LOGICOV_DIR may name a folder that has the user's files too. */
static bool holds_only_data(const char *data)
{
    g_autoptr(GDir) entries = g_dir_open(data, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        if (!g_strv_contains(data_parts, name) && strcmp(name, "cache") != 0 &&
            !g_str_has_prefix(name, ".gitignore"))
            return false;
    }
    return true;
}

bool project_create_data(const Project *project, GError **error)
{
    for (const char *const *part = data_parts; *part; part++) {
        g_autofree char *path = g_build_filename(project->data, *part, NULL);
        if (g_mkdir_with_parents(path, 0777) != 0)
            return error_set(error, "cannot create %s: %s. Set LOGICOV_DIR to a writable folder",
                             path, g_strerror(errno));
    }
    g_autofree char *ignore = g_build_filename(project->data, ".gitignore", NULL);
    return g_file_test(ignore, G_FILE_TEST_EXISTS) || !holds_only_data(project->data) ||
           folder_write(ignore, "*\n", 2, error);
}

static int newer_first(const void *left, const void *right)
{
    int64_t one = folder_file_time(*(char *const *)left);
    int64_t other = folder_file_time(*(char *const *)right);
    return (one < other) - (one > other);
}

/* A data folder would make this folder a project's root, which merely reading code must not. */
static char *cache_outside_project(const Project *project)
{
    enum { PROJECTS_KEPT = 16 };
    g_autofree char *base = g_build_filename(g_get_user_cache_dir(), "logicov", NULL);
    char *cache = g_strdup_printf("%s/projects/%016" PRIx64 ".cache", base,
                                  XXH3_64bits(project->root, strlen(project->root)));
    if (utimes(cache, NULL) == 0)
        return cache;
    g_autoptr(GPtrArray) others = folder_list(base, "projects", ".cache", NULL);
    if (others)
        g_ptr_array_sort(others, newer_first);
    for (guint i = PROJECTS_KEPT - 1; others && i < others->len; i++)
        path_remove_tree(others->pdata[i]);
    return cache;
}

char *project_cache_path(const Project *project, const char *name)
{
    bool has_data =
        g_file_test(project->data, G_FILE_TEST_IS_DIR) && project_create_data(project, NULL);
    g_autofree char *cache =
        has_data ? g_build_filename(project->data, "cache", NULL) : cache_outside_project(project);
    return g_mkdir_with_parents(cache, 0777) == 0 ? g_build_filename(cache, name, NULL) : NULL;
}

char *project_relative_path(const Project *project, const char *path)
{
    g_autofree char *resolved = resolve(path);
    if (strcmp(resolved, project->root) == 0)
        return g_strdup(".");
    size_t length = strcmp(project->root, "/") == 0 ? 0 : strlen(project->root);
    bool inside = strncmp(resolved, project->root, length) == 0 && resolved[length] == '/';
    return g_strdup(inside ? resolved + length + 1 : resolved);
}

char *project_absolute_path(const Project *project, const char *path)
{
    return g_canonicalize_filename(path, project->root);
}

/* A sum, so that the order of the names does not matter. */
static uint64_t hash_names(char *const *names, uint64_t seed)
{
    uint64_t sum = 0;
    for (; names && *names; names++)
        sum += XXH3_64bits_withSeed(*names, strlen(*names), seed);
    return sum;
}

uint64_t project_settings_hash(const Project *project)
{
    return hash_names(project->assertions, 1) + hash_names(project->noreturn, 2) +
           project->path_limit;
}
