/* Changed code in the branches of #if that no build compiled. */
#include "diff/comparison.h"

#include "base/hash.h"

typedef struct {
    Changes *changes;
    const Version *version;
    const Outline *outline;
    /* For each branch. */
    bool *is_skipped;
    GArray *lines; /* ChangedLines */
} Finder;

static const Directive *opener_of(const Outline *outline, uint32_t branch)
{
    return outline_directive(outline, outline_branch(outline, branch)->directive);
}

/* What only a C++ compiler takes is no C, and C++ is not measured. */
static bool is_for_cpp(const Outline *outline, uint32_t branch)
{
    for (; branch; branch = outline_branch(outline, branch)->parent) {
        uint32_t previous = outline_branch(outline, branch)->previous;
        uint64_t is_cpp = hash_mix(1, hash_text("__cplusplus"));
        if (opener_of(outline, branch)->hash == is_cpp ||
            opener_of(outline, branch)->hash == hash_mix(0, hash_text("__cplusplus")) ||
            (previous && opener_of(outline, previous)->hash == ~is_cpp))
            return true;
    }
    return false;
}

static bool *find_skipped(const Outline *outline, const GArray *skipped)
{
    bool *is_skipped = g_new0(bool, outline->branches->len);
    for (uint32_t i = 1; i < outline->branches->len; i++) {
        bool is_listed = skipped ? skipped_branch_find(skipped, opener_of(outline, i)->line) != NULL
                                 : !outline_branch(outline, i)->is_guard;
        is_skipped[i] = is_listed && !is_for_cpp(outline, i);
    }
    return is_skipped;
}

/* Returns the set of the hashes of the conditions around the branch, as they are written. */
static GHashTable *conditions_of(const Outline *outline, uint32_t branch)
{
    GHashTable *conditions = g_hash_table_new(NULL, NULL);
    for (; branch; branch = outline_branch(outline, branch)->parent) {
        if (opener_of(outline, branch)->kind != DIRECTIVE_ELSE &&
            !outline_branch(outline, branch)->is_guard)
            g_hash_table_add(conditions, HASH_KEY(opener_of(outline, branch)->hash));
        for (uint32_t at = branch; (at = outline_branch(outline, at)->previous);)
            g_hash_table_add(conditions, HASH_KEY(~opener_of(outline, at)->hash));
    }
    return conditions;
}

static gboolean is_missing_from(gpointer condition, gpointer value G_GNUC_UNUSED, gpointer others)
{
    return !g_hash_table_contains(others, condition);
}

/* A piece that lost a condition may have come to life in a configuration that nobody measures. */
static bool is_piece_changed(const Finder *finder, uint32_t index)
{
    const Piece *piece = outline_piece(finder->outline, index);
    const Version *origin = finder->version->ancestors[piece->part].file;
    uint32_t earlier = finder->version->pieces[index];
    if (earlier == NO_MATCH || !changes_judged_before(finder->changes, origin->path))
        return true;
    g_autoptr(GHashTable) now = conditions_of(finder->outline, piece->branch);
    g_autoptr(GHashTable) before =
        conditions_of(origin->before, outline_piece(origin->before, earlier)->branch);
    return g_hash_table_find(before, is_missing_from, now) != NULL;
}

static void add_piece(const Finder *finder, const Piece *piece, const Piece *previous)
{
    if (previous && previous->part == piece->part && previous->branch == piece->branch) {
        g_array_index(finder->lines, ChangedLines, finder->lines->len - 1).last_line =
            piece->span.end.line;
        return;
    }
    const Token *name = &outline_part(finder->outline, piece->part)->name;
    g_autofree char *text = name->length ? g_utf8_make_valid(name->text, name->length) : NULL;
    ChangedLines lines = {piece->span.start.line, piece->span.end.line,
                          text ? g_string_chunk_insert(finder->changes->strings, text) : NULL};
    g_array_append_val(finder->lines, lines);
}

static void add_macros(const Finder *finder, const Outline *earlier)
{
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; earlier && i < earlier->directives->len; i++)
        g_hash_table_add(known, HASH_KEY(outline_directive(earlier, i)->hash));
    for (uint32_t i = 0; i < finder->outline->directives->len; i++) {
        const Directive *directive = outline_directive(finder->outline, i);
        if (directive->decides && finder->is_skipped[directive->branch] &&
            !g_hash_table_contains(known, HASH_KEY(directive->hash)))
            g_array_append_vals(finder->lines, &(ChangedLines){directive->line, directive->line, NULL}, 1);
    }
}

GArray *changes_in_branches(Changes *changes, const char *path, const GArray *skipped)
{
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(ChangedLines));
    const Version *version = versions_find(changes->inputs.versions, path);
    if ((skipped && skipped->len == 0) || changes_ignore(changes, path) ||
        (!version && changes_judged_before(changes, path)))
        return lines;
    const Outline *outline = versions_now(changes->inputs.versions, path);
    g_autofree bool *is_skipped = find_skipped(outline, skipped);
    Finder finder = {changes, version && version->now ? version : NULL, outline, is_skipped, lines};
    const Piece *previous = NULL;
    for (uint32_t i = 0; i < outline->pieces->len; i++) {
        const Piece *piece = outline_piece(outline, i);
        if (is_skipped[piece->branch] && (!finder.version || is_piece_changed(&finder, i))) {
            add_piece(&finder, piece, previous);
            previous = piece;
        }
    }
    const Version *origin = version ? version->origin : NULL;
    add_macros(&finder, origin && changes_judged_before(changes, origin->path) ? origin->before : NULL);
    return lines;
}
