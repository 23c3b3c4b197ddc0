#include "coverage/excuse_comments.h"

#include "base/error.h"
#include "base/text.h"
#include "coverage/comments.h"

#include <string.h>

#define WORD "logicov-excuse"

/* Regions of each kind open and close apart from the others. */
typedef enum { REGION_OWN, REGION_LINES, REGION_BRANCHES, REGION_COUNT } Region;

typedef struct {
    const char *path;
    GPtrArray *excuses;
    GError **error;
    Excuse *open[REGION_COUNT];
    const Comment *comment;
    uint32_t line;
    /* The excuse whose reason may go on in the comment's next line, and that reason so far. */
    Excuse *current;
    GString *reason;
} Reader;

bool excuse_comments_may_be_in(const char *text, size_t length)
{
    return memmem(text, length, "logicov", 7) || memmem(text, length, "_EXCL_", 6);
}

static Excuse *add_excuse(Reader *reader, ExcuseOrigin origin, uint32_t target_line)
{
    Excuse *excuse = g_new0(Excuse, 1);
    excuse->origin = origin;
    excuse->file = g_strdup(reader->path);
    excuse->line = reader->line;
    excuse->target.file = g_strdup(reader->path);
    excuse->target.first_line = excuse->target.last_line = target_line ? target_line : reader->line;
    g_ptr_array_add(reader->excuses, excuse);
    return excuse;
}

static void open_region(Reader *reader, Region region, Excuse *excuse)
{
    excuse->flaw = EXCUSE_UNCLOSED;
    reader->open[region] = excuse;
}

static void close_region(Reader *reader, Region region)
{
    Excuse *excuse = g_steal_pointer(&reader->open[region]);
    excuse->target.last_line = reader->line;
    excuse->flaw = EXCUSE_IN_USE;
}

static void read_marker(Reader *reader, const char *name, const char *words)
{
    const char *kind = strstr(name, "_EXCL_") + 6;
    Region region = g_str_has_prefix(kind, "BR_") ? REGION_BRANCHES : REGION_LINES;
    if (g_str_has_suffix(kind, "STOP")) {
        if (reader->open[region])
            close_region(reader, region);
        return;
    }
    bool opens = g_str_has_suffix(kind, "START");
    if (opens && reader->open[region])
        return;
    Excuse *excuse = add_excuse(reader, EXCUSE_FROM_MARKER, 0);
    excuse->reason = g_utf8_make_valid(words, -1);
    excuse->target.whole_function = g_str_has_suffix(kind, "FUNCTION");
    if (opens)
        open_region(reader, region, excuse);
}

static void read_markers(Reader *reader, const char *line)
{
    if (!strstr(line, "_EXCL_"))
        return;
    g_auto(GStrv) parts = g_regex_split_simple(
        "\\b((?:LCOV|GCOVR?)_EXCL_(?:(?:BR_)?(?:LINE|START|STOP)|FUNCTION))\\b", line, G_REGEX_RAW,
        0);
    for (size_t i = 0; parts[i] && parts[i + 1]; i += 2)
        read_marker(reader, parts[i + 1], line);
}

static bool finish_reason(Reader *reader)
{
    Excuse *excuse = g_steal_pointer(&reader->current);
    if (!excuse)
        return true;
    excuse->reason = g_strstrip(g_utf8_make_valid(reader->reason->str, -1));
    return *excuse->reason ||
           error_set(reader->error,
                     "%s:%u: an excuse needs a reason, as in '" WORD ": only if malloc fails'",
                     reader->path, excuse->line);
}

/* Returns what follows the clause in parentheses that `text` starts with, or NULL. */
static const char *skip_clause(const char *text)
{
    /* The clause may hold parentheses and colons, even in quotes, and so may the reason. */
    char quote = 0;
    for (int depth = 0; *text; text++) {
        if (quote && *text == '\\' && text[1])
            text++;
        else if (quote ? *text == quote : *text == '"' || *text == '\'')
            quote = (char)(quote ? 0 : *text);
        else if (!quote && (depth += (*text == '(') - (*text == ')')) == 0)
            return text + 1;
    }
    return NULL;
}

static bool start_excuse(Reader *reader, const char *name, const char *rest)
{
    bool begins = strcmp(name, WORD "-begin") == 0;
    if (begins && reader->open[REGION_OWN])
        return error_set(reader->error,
                         "%s:%u: the region from line %u is still open; close it with '" WORD
                         "-end'",
                         reader->path, reader->line, reader->open[REGION_OWN]->line);
    Excuse *excuse =
        add_excuse(reader, EXCUSE_FROM_COMMENT, begins ? 0 : reader->comment->code_line);
    excuse->target.whole_function = strcmp(name, WORD "-function") == 0;
    if (begins)
        open_region(reader, REGION_OWN, excuse);
    else if (!excuse->target.whole_function)
        excuse->target.macro = g_strdup(reader->comment->macro);

    const char *after = *rest == '(' ? skip_clause(rest) : rest;
    if (!after || (*after && after[strspn(after, " \t")] != ':'))
        return error_set(reader->error, "%s:%u: write '%s: REASON' or '%s(CLAUSE): REASON'",
                         reader->path, reader->line, name, name);
    if (after > rest)
        excuse->target.clause = g_utf8_make_valid(rest + 1, after - rest - 2);
    reader->current = excuse;
    g_string_assign(reader->reason, *after ? strchr(after, ':') + 1 : "");
    return true;
}

static bool read_directive(Reader *reader, const char *line)
{
    static const char *const names[] = {WORD, WORD "-function", WORD "-begin", WORD "-end", NULL};
    size_t length = strcspn(line, "(: \t");
    g_autofree char *name = g_strndup(line, length);
    if (!g_strv_contains(names, name)) {
        g_autofree char *mend = text_suggest(name, names);
        return error_set(reader->error, "%s:%u: '%s' is not an excuse; %s", reader->path,
                         reader->line, line, mend);
    }
    if (strcmp(name, WORD "-end") != 0)
        return start_excuse(reader, name, line + length + strspn(line + length, " \t"));
    if (!reader->open[REGION_OWN])
        return error_set(reader->error, "%s:%u: no '" WORD "-begin' comes before this end",
                         reader->path, reader->line);
    close_region(reader, REGION_OWN);
    return true;
}

/* Near misses count, so that they get an error and are not passed over. */
static bool is_directive(const char *line)
{
    return g_str_has_prefix(line, "logicov") &&
           g_regex_match_simple("^logicov(-ex|[-_: ]+excuse\\b|[-_: ]+ignore\\b)", line,
                                G_REGEX_RAW, 0);
}

static bool read_comment(Reader *reader)
{
    g_auto(GStrv) lines = g_strsplit(reader->comment->text, "\n", -1);
    for (uint32_t i = 0; lines[i]; i++) {
        const char *line = g_strchomp(lines[i] + strspn(lines[i], " \t*/!<"));
        reader->line = reader->comment->line + i;
        read_markers(reader, line);
        if (*line && !is_directive(line))
            g_string_append_printf(reader->reason, " %s", line);
        else if (!finish_reason(reader) || (*line && !read_directive(reader, line)))
            return false;
    }
    return finish_reason(reader);
}

bool excuse_comments_read(const char *path, const char *text, size_t length, GPtrArray *excuses,
                          GError **error)
{
    g_autoptr(GArray) comments = comments_read(text, length);
    g_autoptr(GString) reason = g_string_new(NULL);
    Reader reader = {path, excuses, error, .reason = reason};
    for (guint i = 0; i < comments->len; i++) {
        reader.comment = &g_array_index(comments, Comment, i);
        const char *words = reader.comment->text;
        if (excuse_comments_may_be_in(words, strlen(words)) && !read_comment(&reader))
            return false;
    }
    return !reader.open[REGION_OWN] ||
           error_set(error, "%s:%u: this region is never closed; add '" WORD "-end'", path,
                     reader.open[REGION_OWN]->line);
}
