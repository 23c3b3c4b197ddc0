#include "coverage/left_out.h"

#include "base/error.h"
#include "base/source_tree.h"
#include "base/text.h"
#include "config/glob.h"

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
        bool known = path_is_within(path, project->root) &&
                     g_hash_table_contains(inventory->by_path, path + strlen(project->root) + 1);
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

static bool place_has_predicate(const Result *result, const Place *place, const KnownFile *known)
{
    const ResultFile *file = result_file(result, known->result_index);
    for (uint32_t i = 0; i < file->predicate_count; i++) {
        const Span *span = &result_predicate(result, file->first_predicate + i)->source->span;
        if (place_overlaps(place, span->start.line, span->end.line))
            return true;
    }
    return false;
}

static bool place_has_unmeasured(const Result *result, const Place *place)
{
    for (guint i = 0; i < result->unmeasured->len; i++) {
        const ResultUnmeasured *code = &g_array_index(result->unmeasured, ResultUnmeasured, i);
        if (place_holds(place, code->file) &&
            place_overlaps(place, code->first_line, code->last_line))
            return true;
    }
    return false;
}

static bool check_place(const Result *result, const Selection *selection,
                        const Inventory *inventory, const Place *place, GError **error)
{
    if (place_has_unmeasured(result, place))
        return true;
    bool read = false;
    for (guint i = 0; i < inventory->files->len; i++) {
        const KnownFile *file = inventory->files->pdata[i];
        if (!place_holds(place, file->source.path))
            continue;
        read = true;
        if (file->standing != STANDING_JUDGED)
            continue;
        return !place->first_line || result->changed_since ||
               place_has_predicate(result, place, file) ||
               error_set(error, "%s: no predicate is there; name the file alone to see them all",
                         place->typed);
    }
    if (read || globs_match((const char *const *)selection->excludes, place->path))
        return error_set(error, "%s: all its code is excluded or set aside, so nothing is left",
                         place->typed);
    if (!place->is_folder && path_is_c(place->path))
        return error_set(error, "%s: no measured build read it", place->typed);
    if (!place->is_folder)
        return error_set(error, "%s: not a C source that the build read", place->typed);
    return error_set(error, "%s: no %s read any file in it", place->typed,
                     result->store ? "measured build" : "compilation");
}

static bool check_functions(const Result *result, const Selection *selection,
                            const Inventory *inventory, GError **error)
{
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; selection->functions[0] && i < result->units->len; i++) {
        const GArray *functions = ((const Unit *)result->units->pdata[i])->functions;
        for (guint j = 0; j < functions->len; j++) {
            const Function *function = &g_array_index(functions, Function, j);
            if (inventory->of_unit[i][function->file]->standing == STANDING_JUDGED)
                g_hash_table_add(known, (char *)function->name);
        }
    }
    for (char **name = selection->functions; *name; name++) {
        if (g_hash_table_contains(known, *name))
            continue;
        g_autofree const char **names = (const char **)g_hash_table_get_keys_as_array(known, NULL);
        const char *closest = text_closest(*name, names);
        if (closest)
            return error_set(error,
                             "no function '%s' is in the files that are judged; did you mean '%s'?",
                             *name, closest);
        return error_set(error, "no function '%s' is in the files that are judged", *name);
    }
    return true;
}

static bool check_include(const Config *config, const Inventory *inventory, GError **error)
{
    for (size_t i = 0; config->include[i]; i++) {
        bool matched = false;
        for (guint j = 0; !matched && j < inventory->files->len; j++)
            matched = glob_matches(config->include[i],
                                   ((const KnownFile *)inventory->files->pdata[j])->source.path);
        if (!matched)
            return error_set(error,
                             CONFIG_FILE_NAME ":%u: '%s' matches no file that the build read",
                             config->include_lines[i], config->include[i]);
    }
    return true;
}

bool left_out_check_selection(const Result *result, const Selection *selection,
                              const Inventory *inventory, GError **error)
{
    /* What is missing may be in the data that is stale or absent, which is the news to give. */
    if (result->store && (result->store->stale->len || result->units->len == 0) &&
        result->files->len == 0)
        return true;
    for (guint i = 0; i < selection->places->len; i++) {
        if (!check_place(result, selection, inventory, selection_place(selection, i), error))
            return false;
    }
    bool whole = selection->places->len == 0 && !(result->store && result->store->stale->len);
    return check_functions(result, selection, inventory, error) &&
           (!whole || check_include(selection->config, inventory, error));
}
