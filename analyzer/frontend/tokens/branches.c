/* The compiler prints no #if, but it prints the code and the definitions of each branch that it
 * takes. So a branch that holds some of those, and gave none, was skipped. */
#include "frontend/tokens/branches.h"

#include "base/path.h"

typedef struct {
    SkippedBranch place;
    bool has_content;
    bool gave_output;
} OpenBranch;

static OpenBranch *innermost(const GArray *open)
{
    return &g_array_index(open, OpenBranch, open->len - 1);
}

static void close_branch(GArray *open, uint32_t line, GArray *skipped)
{
    OpenBranch branch = *innermost(open);
    open->len--;
    innermost(open)->gave_output |= branch.gave_output;
    branch.place.last_line = line;
    if (branch.has_content && !branch.gave_output)
        g_array_append_val(skipped, branch.place);
}

/* `gave_output` has a member for each of the source's tokens. */
static GArray *find_skipped(const Source *source, const bool *gave_output)
{
    GArray *skipped = g_array_new(FALSE, FALSE, sizeof(SkippedBranch));
    g_autoptr(GArray) open = g_array_new(FALSE, TRUE, sizeof(OpenBranch));
    g_array_set_size(open, 1);
    for (uint32_t i = 0; i < source->tokens->len; i++) {
        const Token *token = source_token(source, i);
        DirectiveKind kind = directive_kind(token);
        OpenBranch *branch = innermost(open);
        branch->gave_output |= gave_output[i];
        branch->has_content |= directive_gives_output(kind);
        branch->place.decides |= !branch->gave_output && token_decides(token);
        if (directive_closes_branch(kind) && open->len > 1)
            close_branch(open, token->line, skipped);
        if (directive_opens_branch(kind))
            g_array_append_vals(open, &(OpenBranch){.place.first_line = token->line}, 1);
    }
    g_array_sort(skipped, skipped_branch_compare);
    return skipped;
}

static void note_system_macros(const Compiled *compiled, const Token *directive, GHashTable *names)
{
    Lexer lexer = lexer_enter_directive(directive);
    for (Token name; lexer_next(&lexer, &name);) {
        const Macro *macro = macro_table_find(&compiled->expander.macros, &name);
        if (!macro || macro->source)
            continue;
        g_autofree char *header = macro->header.length < 2
                                      ? g_strdup("")
                                      : g_strndup(macro->header.text + 1, macro->header.length - 2);
        g_hash_table_add(
            names, g_strdup_printf("%.*s=%s", (int)name.length, name.text, path_name(header)));
    }
}

static void record_system_macros(const Compiled *compiled)
{
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < compiled->sources->len; i++) {
        const Source *source = compiled->sources->pdata[i];
        for (guint j = 0; j < source->directives->len; j++) {
            const Token *token =
                source_token(source, g_array_index(source->directives, uint32_t, j));
            if (directive_opens_branch(directive_kind(token)))
                note_system_macros(compiled, token, names);
        }
    }
    g_autofree char **list = (char **)g_hash_table_get_keys_as_array(names, NULL);
    g_autofree char *joined = g_strjoinv(" ", list);
    compiled->unit->system_macros = unit_keep(compiled->unit, joined);
}

void branches_record(const Compiled *compiled)
{
    g_autoptr(GPtrArray) gave_output = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < compiled->sources->len; i++) {
        Source *source = compiled->sources->pdata[i];
        source_lex(source);
        g_ptr_array_add(gave_output, g_new0(bool, source->tokens->len + 1));
    }
    for (uint32_t i = 0; i < compiled->code->len; i++) {
        const Code *code = compiled_code(compiled, i);
        uint32_t written = origin_first_written(&compiled->expander, &code->origin);
        bool *marks = gave_output->pdata[code->file];
        marks[MIN(written, compiled_source(compiled, i)->tokens->len)] = true;
    }
    for (guint i = 0; i < compiled->events->len; i++) {
        const Event *event = &g_array_index(compiled->events, Event, i);
        const Source *source = event->kind == EVENT_MACRO ? event->macro->source : NULL;
        bool *marks = source ? gave_output->pdata[source->index] : NULL;
        if (marks)
            marks[source_find_line(source, event->macro->line)] = true;
    }
    for (guint i = 0; i < compiled->sources->len; i++)
        g_array_index(compiled->unit->files, SourceFile, i).skipped =
            find_skipped(compiled->sources->pdata[i], gave_output->pdata[i]);
    record_system_macros(compiled);
}
