#include "diff/replay.h"

#include "base/hash.h"
#include "base/path.h"

#include <assert.h>

/* Bounds on headers that include each other without guards. Both replays stop alike. */
enum { MAX_VISITS = 64, MAX_DEPTH = 200 };

typedef enum { STATE_UNKNOWN, STATE_TAKEN, STATE_SKIPPED } State;

/* The conditions under which a branch is compiled, innermost first. NULL stands for none. */
typedef struct Context {
    const struct Context *outer;
    /* Its inverse stands for the negation. */
    uint64_t condition;
    /* Of all the conditions. */
    uint64_t hash;
    State state;
} Context;

typedef struct Definition {
    const struct Definition *earlier;
    /* The earlier one may still hold. */
    bool keeps_earlier;
    uint32_t time;
    const Outline *outline;
    const Directive *directive;
    /* Of what the name means, and of whether it is defined. */
    uint64_t hash;
    uint64_t definedness;
} Definition;

enum { NOT_SEEN, DEFINED, UNDEFINED };

/* One inclusion of a file. */
typedef struct {
    const Outline *outline;
    /* For each branch. */
    const Context **contexts;
    /* For each count of directives, the time after so many. */
    uint32_t *times;
} Visit;

struct Replay {
    ReplayInputs *inputs;
    const Unit *unit;
    /* Itself, or the replay of today's files that this one is compared with. */
    const Replay *now;
    /* From a name's hash to its latest Definition, and from a path to its Visits. */
    GHashTable *definitions;
    GHashTable *visits;
    /* Counts the definitions. */
    uint32_t time;
    uint32_t depth;
    /* The set of the hashes of the names of the system's headers so far, and a sum over the
     * definitions such as _GNU_SOURCE that choose what those define. */
    GHashTable *system_headers;
    uint64_t feature_hash;
    /* A sum over the includes whose file a macro names. */
    uint64_t computed_hash;
    GPtrArray *owned;

    /* The rest is only in a replay of today's files. From a path to the unit's SourceFile, and from
     * a name to those paths. */
    GHashTable *files;
    GHashTable *paths;
    /* The paths that no #include leads to, such as those of -include. They are read first. */
    GPtrArray *prelude;
    /* From two keys of each branch, which hold the hash of its context, to its State. */
    GHashTable *states;
    /* Sets of hashes: conditions that hold, and includes that led to none of the unit's files. */
    GHashTable *truths;
    GHashTable *foreign_includes;
    /* From the hash of each of the unit's `system_macros` to that of its header's name. */
    GHashTable *system_macros;
};

static void *keep(Replay *replay, const void *bytes, size_t size)
{
    void *copy = bytes ? g_memdup2(bytes, size) : g_malloc0(size);
    g_ptr_array_add(replay->owned, copy);
    return copy;
}

static bool is_earlier(const Replay *replay)
{
    return replay->now != replay;
}

static void add_by_name(GHashTable *paths, const char *path)
{
    GPtrArray *alike = g_hash_table_lookup(paths, path_name(path));
    if (!alike)
        g_hash_table_insert(paths, (char *)path_name(path), alike = g_ptr_array_new());
    g_ptr_array_add(alike, (char *)path);
}

static GHashTable *paths_by_name_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
}

static GHashTable *earlier_paths(ReplayInputs *inputs)
{
    if (inputs->earlier_paths)
        return inputs->earlier_paths;
    inputs->earlier_paths = paths_by_name_new();
    g_autoptr(GList) paths =
        g_list_sort(g_hash_table_get_keys(inputs->versions->history->before), (GCompareFunc)strcmp);
    for (const GList *path = paths; path; path = path->next)
        add_by_name(inputs->earlier_paths, path->data);
    return inputs->earlier_paths;
}

/* Whether the file is known only as it is now, as config.h is. If earlier code includes a file that
 * nobody has added to git, and that takes no other's place, then the build made it then too. */
static bool is_made_by_build(ReplayInputs *inputs, const char *path)
{
    const History *history = inputs->versions->history;
    return !history_knows(history, path) ||
           (g_hash_table_contains(history->untracked, path) && !g_str_has_suffix(path, ".c") &&
            !g_hash_table_contains(earlier_paths(inputs), path_name(path)));
}

static uint64_t context_hash(const Context *context)
{
    return context ? context->hash : 0;
}

static State context_state(const Context *context)
{
    return context ? context->state : STATE_TAKEN;
}

static bool holds(const Replay *now, uint64_t condition)
{
    return condition == CONDITION_TRUE || g_hash_table_contains(now->truths, HASH_KEY(condition));
}

/* Whether all the conditions inside `end` hold. */
static bool all_hold(const Replay *now, const Context *context, const Context *end)
{
    for (; context != end; context = context->outer) {
        if (!holds(now, context->condition))
            return false;
    }
    return true;
}

static const Definition *definition_at(const Replay *replay, uint64_t name, uint32_t time)
{
    const Definition *definition = g_hash_table_lookup(replay->definitions, HASH_KEY(name));
    while (definition && definition->time > time)
        definition = definition->earlier;
    return definition;
}

/* Whether the build may have given the name another meaning, in the earlier replay. */
static bool was_set(const Replay *replay, const Mention *name)
{
    const BuildFiles *files = replay->inputs->build_files;
    return is_earlier(replay) && build_files_set_macro(files, &name->token, replay->unit->flags);
}

/* What a name means that no file of the project defines. */
static uint64_t outside_meaning(const Replay *replay, const Mention *name)
{
    void *header = g_hash_table_lookup(replay->now->system_macros, HASH_KEY(name->hash));
    bool is_system = header && g_hash_table_contains(replay->system_headers, header);
    return (is_system ? hash_mix(replay->feature_hash, 0) : 0) + was_set(replay, name);
}

/* In C code, a name with no definition is a variable or a function. */
typedef enum { IN_CODE, IN_CONDITION, IN_GUARD } Use;

typedef struct {
    const Replay *replay;
    uint32_t time;
    Use use;
    GHashTable *seen;
    GPtrArray *pending; /* Mention */
    uint64_t sum;
    /* Every name that it met (Mention), and whether a macro pastes tokens. */
    GPtrArray *met;
    bool pastes;
} Closure;

static void push_mentions(GPtrArray *pending, const Outline *outline, const Directive *directive)
{
    for (uint32_t i = 0; i < directive->mention_count; i++)
        g_ptr_array_add(pending,
                        &g_array_index(outline->mentions, Mention, directive->first_mention + i));
}

static void add_to_closure(Closure *closure, const Mention *name)
{
    const Definition *definition = definition_at(closure->replay, name->hash, closure->time);
    uint64_t meaning = 0;
    if (closure->use == IN_CONDITION)
        g_ptr_array_add(closure->met, (Mention *)name);
    closure->pastes |= definition && !name->is_tested && definition->directive->pastes;
    if (definition)
        meaning = name->is_tested ? definition->definedness : definition->hash;
    else if (closure->use != IN_CODE)
        meaning = closure->use == IN_GUARD ? was_set(closure->replay, name)
                                           : outside_meaning(closure->replay, name);
    if (!meaning || !g_hash_table_add(closure->seen, HASH_KEY(name->hash + name->is_tested)))
        return;
    /* A 1 that is known only as it is now may have been a 0. */
    if (closure->use != IN_GUARD || !definition || definition->directive->is_zero ||
        (definition->directive->is_one && definition->hash != definition->directive->hash))
        closure->sum += hash_mix(name->hash, meaning);
    for (; definition && !name->is_tested;
         definition = definition->keeps_earlier ? definition->earlier : NULL)
        push_mentions(closure->pending, definition->outline, definition->directive);
}

/* A name that ## makes is not written anywhere, so an edited macro counts if a name is part of it.
 */
static bool may_paste_edited_macro(const Closure *closure)
{
    GHashTableIter edited;
    g_hash_table_iter_init(&edited, closure->replay->inputs->versions->edited_macros);
    for (gpointer macro; g_hash_table_iter_next(&edited, &macro, NULL);) {
        for (guint i = 0; i < closure->met->len; i++) {
            const Token *name = &((const Mention *)closure->met->pdata[i])->token;
            if (name->length > 1 && memmem(macro, strlen(macro), name->text, name->length))
                return true;
        }
    }
    return false;
}

/* A sum over all the names that `pending` leads to, so their order and cycles do not matter. */
static uint64_t meaning_of(const Replay *replay, GPtrArray *pending, uint32_t time, Use use)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) met = g_ptr_array_new();
    Closure closure = {replay, time, use, seen, pending, .met = met};
    while (pending->len)
        add_to_closure(&closure, g_ptr_array_steal_index_fast(pending, pending->len - 1));
    return closure.sum + (closure.pastes && is_earlier(replay) && may_paste_edited_macro(&closure));
}

/* Whether the condition is `defined(A) || defined(B) ...`, and one of those is surely defined. */
static bool has_true_alternative(const Replay *replay, const Outline *outline,
                                 const Directive *directive)
{
    for (uint32_t i = 0; directive->lists_alternatives && i < directive->mention_count; i++) {
        const Mention *name =
            &g_array_index(outline->mentions, Mention, directive->first_mention + i);
        const Definition *definition = definition_at(replay, name->hash, replay->time);
        bool is_predefined = g_hash_table_lookup(replay->now->system_macros,
                                                 HASH_KEY(name->hash)) == HASH_KEY(hash_text(""));
        if (definition ? definition->definedness == DEFINED
                       : is_predefined && !was_set(replay, name))
            return true;
    }
    return false;
}

/* Whether __has_include may ask for a file that was added or deleted. */
static bool may_find_other_file(const Replay *replay, const Directive *directive)
{
    const GPtrArray *changed = replay->inputs->versions->changed;
    const Token *text = &directive->text;
    for (guint i = 0; directive->looks_for_file && is_earlier(replay) && i < changed->len; i++) {
        const Version *version = changed->pdata[i];
        const char *name = path_name(version->path);
        if (!(version->before && version->now) &&
            memmem(text->text, text->length, name, strlen(name)))
            return true;
    }
    return false;
}

static uint64_t directive_meaning(const Replay *replay, const Outline *outline,
                                  const Directive *directive)
{
    if (has_true_alternative(replay, outline, directive))
        return directive->is_negated ? ~CONDITION_TRUE : CONDITION_TRUE;
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    push_mentions(pending, outline, directive);
    /* An exclusive or keeps a condition the inverse of its negation. */
    return directive->hash ^ meaning_of(replay, pending, replay->time, IN_CONDITION) ^
           (uint64_t)may_find_other_file(replay, directive) << 1;
}

static void define(Replay *replay, const char *path, const Outline *outline,
                   const Directive *directive, const Context *context)
{
    uint64_t name = token_hash(&directive->subject);
    const Definition *earlier = definition_at(replay, name, replay->time);
    Definition definition = {earlier,
                             false,
                             ++replay->time,
                             outline,
                             directive,
                             directive->hash,
                             directive->kind == DIRECTIVE_UNDEF ? UNDEFINED : DEFINED};
    const Token *subject = &directive->subject;
    if (subject->length > 7 && subject->text[0] == '_' &&
        memcmp(subject->text + subject->length - 7, "_SOURCE", 7) == 0)
        replay->feature_hash += directive->hash;
    if (directive->is_enumerator)
        definition.definedness = earlier ? earlier->definedness : NOT_SEEN;
    bool is_unsure = is_earlier(replay) &&
                     build_files_write_macro(replay->inputs->build_files, &directive->subject) &&
                     is_made_by_build(replay->inputs, path);
    if (is_unsure || context_state(context) == STATE_UNKNOWN) {
        uint64_t doubt = hash_mix(context_hash(context), earlier ? earlier->hash : 0);
        definition.keeps_earlier = true;
        if (!earlier || earlier->hash != directive->hash || is_unsure)
            definition.hash = hash_mix(directive->hash, doubt);
        if (!earlier || earlier->definedness != definition.definedness || is_unsure)
            definition.definedness = hash_mix(definition.definedness, doubt);
    } else if (earlier && earlier->definedness == DEFINED && definition.definedness == DEFINED) {
        /* One of the two was not compiled, or they are the same. */
        definition.keeps_earlier = true;
        definition.hash = earlier->directive->hash == directive->hash
                              ? earlier->hash
                              : hash_mix(directive->hash, earlier->hash);
    }
    g_hash_table_insert(replay->definitions, HASH_KEY(name),
                        keep(replay, &definition, sizeof definition));
}

/* `keys` are those under which today's replay would have the same branch, surest first. */
static State earlier_state(const Replay *now, const Context *context, const Context *parent,
                           const uint64_t keys[2])
{
    for (int i = 0; i < 2; i++) {
        State state = GPOINTER_TO_UINT(g_hash_table_lookup(now->states, HASH_KEY(keys[i])));
        if (state != STATE_UNKNOWN)
            return state;
    }
    for (const Context *at = context; at != parent; at = at->outer) {
        if (holds(now, ~at->condition))
            return STATE_SKIPPED;
    }
    return all_hold(now, context, parent) ? context_state(parent) : STATE_UNKNOWN;
}

static Context *add_condition(Replay *replay, const Context *outer, uint64_t condition)
{
    Context context = {outer, condition, hash_mix(context_hash(outer), condition),
                       context_state(outer)};
    return keep(replay, &context, sizeof context);
}

static void open_branch(Replay *replay, const char *path, Visit *visit, const Directive *directive)
{
    const Branch *branch = outline_branch(visit->outline, directive->branch);
    const Context *outer = visit->contexts[branch->parent];
    if (branch->is_guard) {
        visit->contexts[directive->branch] = outer;
        return;
    }
    const Context *previous = branch->previous ? visit->contexts[branch->previous] : NULL;
    Context *context =
        previous ? add_condition(replay, previous->outer, ~previous->condition) : NULL;
    if (!context || directive->kind != DIRECTIVE_ELSE)
        context = add_condition(replay, context ? context : outer,
                                directive_meaning(replay, visit->outline, directive));
    visit->contexts[directive->branch] = context;
    if (context->state == STATE_SKIPPED)
        return;
    /* A branch without content is never noted as skipped, so it says nothing of one that has some.
     */
    uint64_t keys[2] = {hash_mix(context->hash, (uintptr_t)branch),
                        hash_mix(context->hash, branch->has_content)};
    if (is_earlier(replay)) {
        context->state = earlier_state(replay->now, context, outer, keys);
        return;
    }
    const SourceFile *file = g_hash_table_lookup(replay->files, path);
    if (skipped_branch_find(file->skipped, directive->line))
        context->state = STATE_SKIPPED;
    for (int i = 0; i < 2; i++)
        g_hash_table_insert(replay->states, HASH_KEY(keys[i]), GUINT_TO_POINTER(context->state));
}

bool replay_was_in_build(ReplayInputs *inputs, const char *path)
{
    const History *history = inputs->versions->history;
    const Version *version = versions_find(inputs->versions, path);
    if (version && !version->now)
        return true;
    if (version && !version->before && !is_made_by_build(inputs, path))
        return false;
    if (history_is_newly_linked(history, path))
        return false;
    return !build_files_bring_in(inputs->build_files, path);
}

/* Among `paths`, prefers the file beside the includer, and then one that was not read yet. */
static const char *find_header(const Replay *replay, GHashTable *paths, const char *includer,
                               const char *name, bool only_beside)
{
    g_autofree char *folder = g_strconcat("/", includer, "/..", NULL);
    g_autofree char *beside = g_canonicalize_filename(name, folder);
    const GPtrArray *alike = g_hash_table_lookup(paths, path_name(name));
    const char *found = NULL;
    for (guint i = 0; alike && i < alike->len; i++) {
        const char *path = alike->pdata[i];
        if (g_str_equal(path, includer) ||
            (is_earlier(replay) && !replay_was_in_build(replay->inputs, path)))
            continue;
        if (g_str_equal(path + (*path == '/'), beside + strspn(beside, "/")))
            return path;
        bool is_better = !found || (replay_reaches(replay, found) && !replay_reaches(replay, path));
        if (!only_beside && is_better && (path_ends_with(path, name) || path_ends_with(name, path)))
            found = path;
    }
    return found;
}

static const char *resolve_include(Replay *replay, const char *includer, const char *name,
                                   const Directive *directive, const Context *context)
{
    void *key = HASH_KEY(hash_mix(directive->hash, context_hash(context)));
    if (!is_earlier(replay)) {
        const char *path = find_header(replay, replay->paths, includer, name, false);
        if (!path)
            g_hash_table_add(replay->foreign_includes, key);
        return path;
    }
    if (g_hash_table_contains(replay->now->foreign_includes, key))
        return NULL;
    GHashTable *all = earlier_paths(replay->inputs);
    const char *path =
        directive->subject.text[0] == '"' ? find_header(replay, all, includer, name, true) : NULL;
    if (!path)
        path = find_header(replay, replay->now->paths, includer, name, false);
    return path ? path : find_header(replay, all, includer, name, false);
}

static void visit_file(Replay *replay, const char *path, const Context *context);

static void include(Replay *replay, const char *includer, const Outline *outline,
                    const Directive *directive, const Context *context)
{
    if (directive->subject.length == 0) {
        replay->computed_hash +=
            hash_mix(directive_meaning(replay, outline, directive), context_hash(context));
        return;
    }
    g_autofree char *name = g_strndup(directive->subject.text + 1, directive->subject.length - 2);
    const char *path = resolve_include(replay, includer, name, directive, context);
    if (path)
        visit_file(replay, path, context);
    else
        g_hash_table_add(replay->system_headers, HASH_KEY(hash_text(path_name(name))));
}

static bool is_within(const Context *context, const Context *outer)
{
    while (context && context != outer)
        context = context->outer;
    return context == outer;
}

static bool is_read_already(const Replay *replay, const Outline *outline, const GPtrArray *visits,
                            const Context *context)
{
    const Definition *guard =
        outline->guard ? definition_at(replay, outline->guard, replay->time) : NULL;
    if (guard && guard->definedness == UNDEFINED)
        return false;
    for (guint i = 0; visits && i < visits->len; i++) {
        const Visit *visit = visits->pdata[i];
        const Context *entry = visit->contexts[0];
        if (outline->is_read_once &&
            (context_state(entry) == STATE_TAKEN || is_within(context, entry)))
            return true;
    }
    /* A header is also kept out by defining its guard first. */
    return is_earlier(replay) && guard && guard->definedness == DEFINED;
}

static void visit_file(Replay *replay, const char *path, const Context *context)
{
    Versions *versions = replay->inputs->versions;
    const Outline *outline = is_earlier(replay) && !is_made_by_build(replay->inputs, path)
                                 ? versions_before(versions, path)
                                 : versions_now(versions, path);
    GPtrArray *visits = g_hash_table_lookup(replay->visits, path);
    if (!outline || replay->depth >= MAX_DEPTH || (visits && visits->len >= MAX_VISITS) ||
        is_read_already(replay, outline, visits, context))
        return;
    if (!visits)
        g_hash_table_insert(replay->visits, (char *)path, visits = g_ptr_array_new());
    Visit *visit = keep(replay, NULL, sizeof *visit);
    *visit = (Visit){outline, keep(replay, NULL, outline->branches->len * sizeof(Context *)),
                     keep(replay, NULL, (outline->directives->len + 1) * sizeof(uint32_t))};
    g_ptr_array_add(visits, visit);
    visit->contexts[0] = context;
    visit->times[0] = replay->time;
    replay->depth++;
    for (uint32_t i = 0; i < outline->directives->len; i++) {
        const Directive *directive = outline_directive(outline, i);
        if (directive_opens_branch(directive->kind))
            open_branch(replay, path, visit, directive);
        const Context *own = visit->contexts[directive->branch];
        if (context_state(own) != STATE_SKIPPED && directive_gives_output(directive->kind))
            define(replay, path, outline, directive, own);
        if (context_state(own) != STATE_SKIPPED && directive->kind == DIRECTIVE_INCLUDE)
            include(replay, path, outline, directive, own);
        visit->times[i + 1] = replay->time;
    }
    replay->depth--;
}

/* The notes join all inclusions of a file, so only a single one shows what held. */
static void learn_from(Replay *now, const SourceFile *file)
{
    const GPtrArray *visits = g_hash_table_lookup(now->visits, file->path);
    const Visit *visit = visits && visits->len == 1 && file->skipped ? visits->pdata[0] : NULL;
    for (guint i = 1; visit && i < visit->outline->branches->len; i++) {
        if (!outline_branch(visit->outline, i)->has_content ||
            context_state(visit->contexts[i]) != STATE_TAKEN)
            continue;
        for (const Context *at = visit->contexts[i]; at != visit->contexts[0]; at = at->outer)
            g_hash_table_add(now->truths, HASH_KEY(at->condition));
    }
    for (guint i = 1; visit && i < visit->outline->branches->len; i++) {
        const Context *context = visit->contexts[i];
        if (context != visit->contexts[0] && context->state == STATE_SKIPPED &&
            context_state(context->outer) == STATE_TAKEN &&
            all_hold(now, context->outer, visit->contexts[0]))
            g_hash_table_add(now->truths, HASH_KEY(~context->condition));
    }
}

static Replay *replay_new(ReplayInputs *inputs, const Unit *unit, const Replay *now)
{
    Replay *replay = g_new(Replay, 1);
    *replay = (Replay){
        .inputs = inputs,
        .unit = unit,
        .now = now ? now : replay,
        .definitions = g_hash_table_new(NULL, NULL),
        .visits =
            g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref),
        .system_headers = g_hash_table_new(NULL, NULL),
        .owned = g_ptr_array_new_with_free_func(g_free),
    };
    return replay;
}

/* Takes over `prelude`. */
static Replay *replay_with_prelude(ReplayInputs *inputs, const Unit *unit, GPtrArray *prelude)
{
    Replay *now = replay_new(inputs, unit, NULL);
    now->prelude = prelude;
    now->files = g_hash_table_new(g_str_hash, g_str_equal);
    now->paths = paths_by_name_new();
    now->states = g_hash_table_new(NULL, NULL);
    now->truths = g_hash_table_new(NULL, NULL);
    now->system_macros = g_hash_table_new(NULL, NULL);
    now->foreign_includes = g_hash_table_new(NULL, NULL);
    g_auto(GStrv) names = g_strsplit(unit->system_macros, " ", -1);
    for (char **entry = names; *entry; entry++) {
        char *header = *entry;
        const char *name = strsep(&header, "=");
        g_hash_table_insert(now->system_macros, HASH_KEY(hash_text(name)),
                            HASH_KEY(hash_text(header ? header : "")));
    }
    for (guint i = 0; i < unit->files->len; i++) {
        SourceFile *file = &g_array_index(unit->files, SourceFile, i);
        g_hash_table_insert(now->files, (char *)file->path, file);
        add_by_name(now->paths, file->path);
    }
    for (guint i = 0; i < prelude->len; i++) {
        if (!replay_reaches(now, prelude->pdata[i]))
            visit_file(now, prelude->pdata[i], NULL);
    }
    visit_file(now, g_array_index(unit->files, SourceFile, 0).path, NULL);
    return now;
}

Replay *replay_now(ReplayInputs *inputs, const Unit *unit)
{
    Replay *now = replay_with_prelude(inputs, unit, g_ptr_array_new());
    g_autoptr(GPtrArray) unreached = g_ptr_array_new();
    for (guint i = 0; i < unit->files->len; i++) {
        const char *path = g_array_index(unit->files, SourceFile, i).path;
        if (!replay_reaches(now, path))
            g_ptr_array_add(unreached, (char *)path);
    }
    if (unreached->len) {
        replay_free(now);
        now = replay_with_prelude(inputs, unit, g_steal_pointer(&unreached));
    }
    for (guint i = 0; i < unit->files->len; i++)
        learn_from(now, &g_array_index(unit->files, SourceFile, i));
    return now;
}

static Replay *replay_earlier(const Replay *now, const char *source, bool reads_prelude)
{
    Replay *before = replay_new(now->inputs, now->unit, now);
    for (guint i = 0; reads_prelude && i < now->prelude->len; i++) {
        const char *path = now->prelude->pdata[i];
        const Version *version = versions_find(now->inputs->versions, path);
        if (version && version->origin)
            path = version->origin->path;
        if (!replay_reaches(before, path) && replay_was_in_build(now->inputs, path))
            visit_file(before, path, NULL);
    }
    visit_file(before, source, NULL);
    return before;
}

Replay *replay_before(const Replay *now, const char *source)
{
    assert(!is_earlier(now));
    Replay *before = replay_earlier(now, source, true);
    /* The prelude has the files that macros name, and those may have been others. */
    if (before->computed_hash == now->computed_hash)
        return before;
    replay_free(before);
    return replay_earlier(now, source, false);
}

void replay_free(Replay *replay)
{
    if (!replay)
        return;
    if (!is_earlier(replay)) {
        g_ptr_array_unref(replay->prelude);
        g_hash_table_unref(replay->files);
        g_hash_table_unref(replay->paths);
        g_hash_table_unref(replay->states);
        g_hash_table_unref(replay->truths);
        g_hash_table_unref(replay->system_macros);
        g_hash_table_unref(replay->foreign_includes);
    }
    g_hash_table_unref(replay->definitions);
    g_hash_table_unref(replay->visits);
    g_hash_table_unref(replay->system_headers);
    g_ptr_array_unref(replay->owned);
    g_free(replay);
}

bool replay_reaches(const Replay *replay, const char *path)
{
    return g_hash_table_contains(replay->visits, path);
}

/* What the inclusions of a file show of one place. */
typedef struct {
    uint64_t hash;
    bool is_sure;
    bool is_skipped;
} Conditions;

static Conditions conditions_at(const Replay *replay, ReplayPlace place)
{
    const GPtrArray *visits = g_hash_table_lookup(replay->visits, place.path);
    Conditions conditions = {.is_skipped = true};
    for (guint i = 0; i < visits->len; i++) {
        const Context *context = ((const Visit *)visits->pdata[i])->contexts[place.piece->branch];
        conditions.hash += context_hash(context) + 1;
        conditions.is_sure |= all_hold(replay->now, context, NULL);
        conditions.is_skipped &= context_state(context) == STATE_SKIPPED;
    }
    return conditions;
}

bool replay_compiles_alike(const Replay *now, ReplayPlace place, const Replay *before,
                           ReplayPlace earlier)
{
    Conditions today = conditions_at(now, place);
    Conditions then = conditions_at(before, earlier);
    return today.hash == then.hash || (today.is_skipped ? then.is_skipped : then.is_sure);
}

uint64_t replay_meaning(const Replay *replay, ReplayPlace place, const GArray *names)
{
    const GPtrArray *visits = g_hash_table_lookup(replay->visits, place.path);
    g_autofree Mention *mentions = g_new0(Mention, names->len);
    g_autoptr(GHashTable) meanings = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    uint64_t sum = 0;
    for (guint i = 0; i < visits->len; i++) {
        const Visit *visit = visits->pdata[i];
        for (guint j = 0; j < names->len; j++) {
            mentions[j].hash = g_array_index(names, uint64_t, j);
            g_ptr_array_add(pending, &mentions[j]);
        }
        uint64_t meaning =
            meaning_of(replay, pending, visit->times[place.piece->directive_count], IN_CODE);
        sum += g_hash_table_add(meanings, HASH_KEY(meaning)) ? meaning : 0;
    }
    return sum;
}

uint64_t replay_switches(const Replay *replay, ReplayPlace place, const GArray *names)
{
    const GPtrArray *visits = g_hash_table_lookup(replay->visits, place.path);
    const Visit *visit = visits->pdata[visits->len - 1];
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    for (guint i = 0; i < names->len; i++)
        g_ptr_array_add(pending, &g_array_index(names, Mention, i));
    return meaning_of(replay, pending, visit->times[place.piece->directive_count], IN_GUARD);
}
