#include "coverage/changes.h"

#include "coverage/git.h"

#include <stdlib.h>
#include <string.h>

/* The lines from `first` up to `end` are new. If there are none, lines went from before `first`. */
typedef struct {
    uint32_t first;
    uint32_t end;
    /* The lines that went were part of an expression on the line before, or on the line after:
     *
     *     if (ready
     *         && armed      <- removing this changes the predicate on the line before
     *        )
     */
    bool continued_previous;
    bool continued_next;
} Hunk;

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

typedef struct {
    Changes *changes;
    const char *prefix;
    /* NULL for a file that was deleted. */
    GArray *hunks;
    const char *path;
    /* The next line's number; 0 in a file's heading. */
    uint32_t line;
    /* Whether the line before was added or removed, and whether this hunk has removed any. */
    bool in_hunk;
    bool removed;
    GRegex *starts_with_operator;
    GRegex *ends_with_operator;
} Reader;

#define OPERATOR "(&&|\\|\\|?|[=!<>]=|\\^|(?<=\\s)[-+*/%&<>](?=\\s|$))"

static void read_heading(Reader *reader, const char *line)
{
    if (!g_str_has_prefix(line, "+++ "))
        return;
    g_autofree char *path = git_unquote(line + 4);
    if (!g_str_has_prefix(path, "b/"))
        return;
    reader->hunks = g_array_new(FALSE, FALSE, sizeof(Hunk));
    char *key = g_strconcat(reader->prefix, path + 2, NULL);
    reader->path = key;
    g_hash_table_replace(reader->changes->files, key, reader->hunks);
}

/* Reads "@@ -7,2 +9,0 @@". With a count of 0, the number is that of the line before. */
static void read_range(Reader *reader, const char *line)
{
    char *rest = NULL;
    uint32_t first = (uint32_t)strtoul(line + strcspn(line, "+"), &rest, 10);
    reader->line = first + (g_str_has_prefix(rest, ",0 ") ? 1 : 0);
    reader->in_hunk = false;
}

/* Once a definition is gone, another may take its place, as a default under `#ifndef` does. One
 * that is only edited is told by its lines, since it may be in a branch that is not compiled. */
static void read_definition(const Reader *reader, const char *line)
{
    const char *at = line + 1 + strspn(line + 1, " \t");
    if (*at != '#')
        return;
    at += 1 + strspn(at + 1, " \t");
    if (!g_str_has_prefix(at, "define"))
        return;
    at += strlen("define");
    at += strspn(at, " \t");
    g_autofree char *name = g_strndup(at, strcspn(at, "( \t\r\\/"));
    GPtrArray *paths = g_hash_table_lookup(reader->changes->undefined, name);
    if (*line == '+') {
        if (paths && paths->len && g_str_equal(paths->pdata[paths->len - 1], reader->path))
            g_ptr_array_remove_index(paths, paths->len - 1);
        return;
    }
    if (!paths) {
        paths = g_ptr_array_new_with_free_func(g_free);
        g_hash_table_insert(reader->changes->undefined, g_steal_pointer(&name), paths);
    }
    g_ptr_array_add(paths, g_strdup(reader->path));
}

static void read_change(Reader *reader, const char *line)
{
    if (!reader->in_hunk) {
        Hunk fresh = {reader->line, reader->line, false, false};
        g_array_append_val(reader->hunks, fresh);
        reader->in_hunk = true;
        reader->removed = false;
    }
    Hunk *hunk = &g_array_index(reader->hunks, Hunk, reader->hunks->len - 1);
    if (*line == '+') {
        hunk->end = ++reader->line;
        return;
    }
    if (!reader->removed)
        hunk->continued_previous = g_regex_match(reader->starts_with_operator, line + 1, 0, NULL);
    hunk->continued_next = g_regex_match(reader->ends_with_operator, line + 1, 0, NULL);
    reader->removed = true;
}

static void read_line(Reader *reader, const char *line)
{
    if (g_str_has_prefix(line, "diff ")) {
        reader->hunks = NULL;
        reader->line = 0;
    } else if (g_str_has_prefix(line, "@@ ")) {
        read_range(reader, line);
    } else if (reader->line == 0) {
        read_heading(reader, line);
    } else if (reader->hunks && (*line == '+' || *line == '-')) {
        read_change(reader, line);
        read_definition(reader, line);
    } else if (*line != '\\') {
        reader->line++;
        reader->in_hunk = false;
    }
}

void changes_add_patch(Changes *changes, const char *prefix, const char *patch)
{
    g_autoptr(GRegex) starts = g_regex_new("^\\s*" OPERATOR, G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) ends = g_regex_new(OPERATOR "\\s*(//.*|/\\*.*)?$", G_REGEX_RAW, 0, NULL);
    Reader reader = {changes, prefix, .starts_with_operator = starts, .ends_with_operator = ends};
    while (*patch) {
        size_t length = strcspn(patch, "\n");
        g_autofree char *line = g_strndup(patch, length);
        read_line(&reader, line);
        patch += length + (patch[length] != '\0');
    }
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
