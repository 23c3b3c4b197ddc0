#include "coverage/left_out.h"

#include "base/path.h"
#include "base/source_tree.h"

#include <string.h>

static const Function *function_at(const Unit *unit, uint32_t file, uint32_t line)
{
    for (guint i = 0; i < unit->functions->len; i++) {
        const Function *function = &g_array_index(unit->functions, Function, i);
        if (function->file == file && function->first_line <= line && line <= function->last_line)
            return function;
    }
    return NULL;
}

static void add_unit_unmeasured(Result *result, const Assembly *assembly,
                                const Inventory *inventory, guint unit_index)
{
    const Unit *unit = result->units->pdata[unit_index];
    for (guint i = 0; i < unit->unmeasured->len; i++) {
        const Unmeasured *code = &g_array_index(unit->unmeasured, Unmeasured, i);
        uint32_t index = code->file == NO_FILE ? 0 : code->file;
        const KnownFile *file = inventory->of_unit[unit_index][index];
        const Function *function = code->function ? function_at(unit, index, code->line) : NULL;
        /* Where its extent is not known, it may be anywhere in the file. */
        ResultUnmeasured entry = {file->source.path,
                                  code->line,
                                  function ? function->first_line : 0,
                                  function ? function->last_line : 0,
                                  code->function,
                                  code->reason,
                                  NULL};
        if (file->standing == STANDING_JUDGED &&
            selection_has_code(assembly->selection, entry.file, entry.first_line, entry.last_line,
                               entry.function) &&
            (!assembly->changes ||
             changes_touch_lines(assembly->changes, entry.file, entry.first_line, entry.last_line)))
            g_array_append_val(result->unmeasured, entry);
        else
            g_array_append_val(inventory->unjudged, entry);
    }
}

/* A C file that the user named or changed counts as unmeasured if no unit read it. */
static void add_if_unread(Result *result, const Selection *selection, const Inventory *inventory,
                          GHashTable *stale, const char *path)
{
    if (!path_is_c(path) || g_hash_table_contains(inventory->by_path, path) ||
        selection_standing(selection, path, NULL) != STANDING_JUDGED)
        return;
    ResultUnmeasured entry = {.file = g_string_chunk_insert(result->strings, path)};
    if (g_hash_table_contains(stale, path))
        entry.reason = "its data is older than the sources";
    else
        entry.reason = result->changed_since ? "it changed, and no measured build read it"
                                             : "no measured build read it";
    g_array_append_val(result->unmeasured, entry);
}

static int compare_unmeasured(gconstpointer one, gconstpointer other)
{
    const ResultUnmeasured *a = one;
    const ResultUnmeasured *b = other;
    int order = strcmp(a->file, b->file);
    if (order == 0 && a->line != b->line)
        order = a->line < b->line ? -1 : 1;
    return order ? order : g_strcmp0(a->function, b->function);
}

static void sort_unmeasured(GArray *entries)
{
    g_array_sort(entries, compare_unmeasured);
    ResultUnmeasured *all = (ResultUnmeasured *)entries->data;
    guint kept = 0;
    for (guint i = 0; i < entries->len; i++) {
        if (kept == 0 || compare_unmeasured(&all[kept - 1], &all[i]) != 0)
            all[kept++] = all[i];
    }
    g_array_set_size(entries, kept);
}

/* Returns the set of the files that stale units name. */
static GHashTable *stale_paths(const Store *store)
{
    GHashTable *paths = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; store && i < store->stale->len; i++) {
        const StaleUnit *stale = &g_array_index(store->stale, StaleUnit, i);
        g_hash_table_add(paths, stale->source);
        if (stale->changed)
            g_hash_table_add(paths, stale->changed);
    }
    return paths;
}

/* Returns the .c files in the paths that were asked for, other than those that units read. */
static GPtrArray *find_sources(const Selection *selection, const Inventory *inventory)
{
    const Project *project = selection->project;
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);
    if (selection->places->len == 0)
        source_tree_list(project->root, found, NULL);
    for (guint i = 0; i < selection->places->len; i++) {
        const Place *place = selection_place(selection, i);
        g_autofree char *path = project_absolute_path(project, place->path);
        if (place->is_folder)
            source_tree_list(path, found, NULL);
        else
            g_ptr_array_add(found, g_steal_pointer(&path));
    }
    GPtrArray *sources = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < found->len; i++) {
        const char *path = found->pdata[i];
        /* Resolving links is slow, and needless for a path that is known as it stands. */
        const char *below = path_below(path, project->root);
        bool known = below && g_hash_table_contains(inventory->by_path, below);
        if (!known && g_str_has_suffix(path, ".c"))
            g_ptr_array_add(sources, project_relative_path(project, path));
    }
    return sources;
}

static void list_not_built(Result *result, const Assembly *assembly, const Inventory *inventory,
                           GHashTable *stale)
{
    g_autoptr(GPtrArray) found =
        assembly->store ? find_sources(assembly->selection, inventory) : NULL;
    const GPtrArray *paths = found ? found : assembly->not_built;
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < paths->len; i++) {
        char *path = paths->pdata[i];
        if (!g_hash_table_contains(inventory->by_path, path) &&
            !g_hash_table_contains(stale, path) &&
            selection_standing(assembly->selection, path, NULL) == STANDING_JUDGED &&
            g_hash_table_add(listed, path))
            g_ptr_array_add(result->not_built, g_string_chunk_insert(result->strings, path));
    }
    g_ptr_array_sort(result->not_built, path_compare);
    for (guint i = 0; i < result->not_built->len; i++)
        g_array_append_vals(inventory->unjudged,
                            &(ResultUnmeasured){.file = result->not_built->pdata[i]}, 1);
}

/* So it is when only the tests were compiled under logicov, and were linked with plain objects. */
static bool has_only_headers(const Result *result)
{
    for (guint i = 0; i < result->files->len; i++) {
        if (g_str_has_suffix(result_file(result, i)->path, ".c"))
            return false;
    }
    return result->files->len > 0;
}

void left_out_list(Result *result, const Assembly *assembly, const Inventory *inventory)
{
    const Selection *selection = assembly->selection;
    g_autoptr(GHashTable) stale = stale_paths(assembly->store);
    for (guint i = 0; i < result->units->len; i++)
        add_unit_unmeasured(result, assembly, inventory, i);
    for (guint i = 0; !assembly->changes && i < selection->places->len; i++) {
        const Place *place = selection_place(selection, i);
        if (!place->is_folder)
            add_if_unread(result, selection, inventory, stale, place->path);
    }
    g_autofree const char **changed =
        assembly->changes
            ? (const char **)g_hash_table_get_keys_as_array(assembly->changes->files, NULL)
            : NULL;
    for (size_t i = 0; changed && changed[i]; i++) {
        g_autofree char *absolute = project_absolute_path(selection->project, changed[i]);
        if (!source_tree_skips(changed[i]) && !g_file_test(absolute, G_FILE_TEST_IS_SYMLINK))
            add_if_unread(result, selection, inventory, stale, changed[i]);
    }
    list_not_built(result, assembly, inventory, stale);
    if (assembly->store && !assembly->changes && has_only_headers(result)) {
        for (guint i = 0; i < result->not_built->len; i++)
            add_if_unread(result, selection, inventory, stale, result->not_built->pdata[i]);
    }
    sort_unmeasured(result->unmeasured);
}
