/* Reading a unified diff into Changes. */
#include "coverage/changes.h"

#include "coverage/conditions.h"
#include "coverage/git.h"

#include <stdlib.h>
#include <string.h>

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
    /* Of the next line, in the old file and in the new one. */
    Conditions before;
    Conditions now;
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

static Hunk *current_hunk(Reader *reader)
{
    if (!reader->in_hunk) {
        Hunk fresh = {reader->line, reader->line, false, false};
        g_array_append_val(reader->hunks, fresh);
        reader->in_hunk = true;
        reader->removed = false;
    }
    return &g_array_index(reader->hunks, Hunk, reader->hunks->len - 1);
}

static void read_removal(Reader *reader, const char *line)
{
    Hunk *hunk = current_hunk(reader);
    if (!reader->removed)
        hunk->continued_previous = g_regex_match(reader->starts_with_operator, line + 1, 0, NULL);
    hunk->continued_next = g_regex_match(reader->ends_with_operator, line + 1, 0, NULL);
    reader->removed = true;
}

/* A line of a file, after a `+`, a `-` or a space. Git may leave the space off an empty one. */
static void read_content(Reader *reader, const char *line)
{
    if (*line == '-') {
        read_removal(reader, line);
    } else if (*line == '+' || conditions_lifted(&reader->before, &reader->now)) {
        Hunk *hunk = current_hunk(reader);
        hunk->end = ++reader->line;
    } else {
        reader->line++;
        reader->in_hunk = false;
    }
    if (*line == '+' || *line == '-')
        read_definition(reader, line);
    if (*line && *line != '+')
        conditions_read_line(&reader->before, line + 1);
    if (*line && *line != '-')
        conditions_read_line(&reader->now, line + 1);
}

static void start_file(Reader *reader)
{
    reader->hunks = NULL;
    reader->line = 0;
    conditions_init(&reader->before);
    conditions_init(&reader->now);
}

static void end_file(Reader *reader)
{
    conditions_clear(&reader->before);
    conditions_clear(&reader->now);
}

static void read_line(Reader *reader, const char *line)
{
    if (g_str_has_prefix(line, "diff ")) {
        end_file(reader);
        start_file(reader);
    } else if (g_str_has_prefix(line, "@@ ")) {
        read_range(reader, line);
    } else if (reader->line == 0) {
        read_heading(reader, line);
    } else if (reader->hunks && *line != '\\') {
        read_content(reader, line);
    }
}

void changes_add_patch(Changes *changes, const char *prefix, const char *patch)
{
    g_autoptr(GRegex) starts = g_regex_new("^\\s*" OPERATOR, G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) ends = g_regex_new(OPERATOR "\\s*(//.*|/\\*.*)?$", G_REGEX_RAW, 0, NULL);
    Reader reader = {changes, prefix, .starts_with_operator = starts, .ends_with_operator = ends};
    start_file(&reader);
    while (*patch) {
        size_t length = strcspn(patch, "\n");
        g_autofree char *line = g_strndup(patch, length);
        read_line(&reader, line);
        patch += length + (patch[length] != '\0');
    }
    end_file(&reader);
}
