#include "coverage/changes.h"

Changes *changes_new(const char *revision)
{
    Changes *changes = g_new(Changes, 1);
    changes->revision = g_strdup(revision);
    changes->files =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    changes->undefined =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    return changes;
}

void changes_free(Changes *changes)
{
    if (!changes)
        return;
    g_free(changes->revision);
    g_hash_table_unref(changes->files);
    g_hash_table_unref(changes->undefined);
    g_free(changes);
}

static bool touches(const GArray *hunks, uint32_t first_line, uint32_t last_line,
                    bool is_expression)
{
    guint low = 0;
    for (guint high = hunks ? hunks->len : 0; low < high;) {
        guint middle = low + (high - low) / 2;
        if (g_array_index(hunks, Hunk, middle).end < first_line)
            low = middle + 1;
        else
            high = middle;
    }
    for (guint i = low; hunks && i < hunks->len; i++) {
        const Hunk *hunk = &g_array_index(hunks, Hunk, i);
        if (hunk->first > last_line)
            return is_expression && hunk->first == last_line + 1 && hunk->continued_previous;
        if (hunk->end > first_line || (is_expression && hunk->continued_next))
            return true;
    }
    return false;
}

bool changes_touch_lines(const Changes *changes, const char *path, uint32_t first_line,
                         uint32_t last_line)
{
    const GArray *hunks = g_hash_table_lookup(changes->files, path);
    return last_line ? touches(hunks, first_line, last_line, false) : hunks != NULL;
}

static const char *path_of(const Unit *unit, uint32_t file)
{
    return g_array_index(unit->files, SourceFile, file).path;
}

static bool lost_definition(const Changes *changes, const Unit *unit, const char *macro)
{
    GPtrArray *paths = g_hash_table_lookup(changes->undefined, macro);
    for (guint i = 0; paths && paths->len && i < unit->files->len; i++) {
        if (g_ptr_array_find_with_equal_func(paths, path_of(unit, i), g_str_equal, NULL))
            return true;
    }
    return false;
}

bool changes_touch_predicate(const Changes *changes, const Unit *unit, const Predicate *predicate)
{
    for (uint32_t i = 0; i < predicate->macro_count; i++) {
        const MacroDefinition *macro =
            &g_array_index(unit->macros, MacroDefinition, predicate->macros[i]);
        if (lost_definition(changes, unit, macro->name))
            return true;
        if (macro->file != NO_FILE && changes_touch_lines(changes, path_of(unit, macro->file),
                                                          macro->first_line, macro->last_line))
            return true;
    }
    return touches(g_hash_table_lookup(changes->files, path_of(unit, predicate->file)),
                   predicate->span.start.line, predicate->span.end.line, true);
}
