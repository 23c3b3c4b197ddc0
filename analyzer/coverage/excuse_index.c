#include "coverage/excuse_index.h"

#include "coverage/excuse_match.h"

#include <string.h>

typedef enum { BY_FUNCTION, BY_PREDICATE, BY_CLAUSE, BY_MACRO, BY_COUNT } NameKind;

struct ExcuseIndex {
    const Result *result;
    const Inventory *inventory;
    /* Each is NULL until it is needed. From a name's hash to the predicates that have the name. */
    GHashTable *names[BY_COUNT];
    /* From a path to its functions in every unit, by their last lines. */
    GHashTable *functions;
};

ExcuseIndex *excuse_index_new(const Result *result, const Inventory *inventory)
{
    ExcuseIndex *index = g_new(ExcuseIndex, 1);
    *index = (ExcuseIndex){.result = result, .inventory = inventory};
    return index;
}

void excuse_index_free(ExcuseIndex *index)
{
    for (NameKind kind = 0; kind < BY_COUNT; kind++)
        g_clear_pointer(&index->names[kind], g_hash_table_unref);
    g_clear_pointer(&index->functions, g_hash_table_unref);
    g_free(index);
}

static GPtrArray *list_of(GHashTable *table, const void *key)
{
    GPtrArray *list = g_hash_table_lookup(table, key);
    if (!list)
        g_hash_table_insert(table, (void *)key, list = g_ptr_array_new());
    return list;
}

/* Equal for all the texts that excuse_match.c may take for one name: spaces, `!` and parentheses do
 * not count, and nor does what follows a macro's name. */
static void *name_key(NameKind kind, const char *text)
{
    const char *end = text + strcspn(text, kind == BY_MACRO ? " (" : "");
    guint hash = 0;
    for (; text < end; text++) {
        if (!g_ascii_isspace(*text) && !strchr("!()", *text))
            hash = hash * 16777619 + (guchar)*text;
    }
    return GUINT_TO_POINTER(hash);
}

static void add_name(GHashTable *table, NameKind kind, const char *text, const PredicateCopy *copy)
{
    if (!text)
        return;
    GPtrArray *list = list_of(table, name_key(kind, text));
    if (list->len == 0 || list->pdata[list->len - 1] != copy)
        g_ptr_array_add(list, (void *)copy);
}

static void add_names(GHashTable *table, NameKind kind, const PredicateCopy *copy)
{
    const Predicate *predicate = copy->predicate;
    if (kind == BY_FUNCTION)
        add_name(table, kind, predicate->function, copy);
    if (kind == BY_PREDICATE || kind == BY_MACRO)
        add_name(table, kind, predicate->text, copy);
    if (kind == BY_MACRO)
        add_name(table, kind, predicate->macro, copy);
    for (uint32_t i = 0; kind >= BY_CLAUSE && i < predicate->formula->clause_count; i++) {
        const Leaf *clause = &predicate->clauses[i];
        add_name(table, kind, clause->text, copy);
        if (kind != BY_MACRO)
            continue;
        add_name(table, kind, clause->macro, copy);
        for (const char *at = clause->outer_macros; at && *at; at = strchr(at + 1, ' '))
            add_name(table, kind, at + 1, copy);
    }
}

static GHashTable *names_new(const ExcuseIndex *index, NameKind kind)
{
    GHashTable *table = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < index->inventory->files->len; i++) {
        const KnownFile *file = index->inventory->files->pdata[i];
        for (size_t j = file->first_copy; j < file->first_copy + file->copy_count; j++) {
            if (copies_start_predicate(index->result->copies, j))
                add_names(table, kind, &index->result->copies[j]);
        }
    }
    return table;
}

/* Returns the predicates that have the rarest of the target's names, or NULL if it has no name. */
static const GPtrArray *find_by_name(ExcuseIndex *index, const ExcuseTarget *target)
{
    const char *names[BY_COUNT] = {target->function, target->predicate, target->clause,
                                   target->macro};
    const GPtrArray *fewest = NULL;
    for (NameKind kind = 0; kind < BY_COUNT; kind++) {
        if (!names[kind])
            continue;
        if (!index->names[kind])
            index->names[kind] = names_new(index, kind);
        const GPtrArray *list = list_of(index->names[kind], name_key(kind, names[kind]));
        if (!fewest || list->len < fewest->len)
            fewest = list;
    }
    return fewest;
}

static void find_in_file(const ExcuseIndex *index, const ExcuseTarget *target,
                         const KnownFile *file, GPtrArray *found)
{
    const PredicateCopy *copies = index->result->copies;
    size_t low = file->first_copy;
    size_t end = low + file->copy_count;
    for (size_t high = end; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (copies[middle].predicate->span.start.line + file->tallest_span < target->first_line)
            low = middle + 1;
        else
            high = middle;
    }
    for (size_t i = low; i < end; i++) {
        if (target->first_line && copies[i].predicate->span.start.line > target->last_line)
            break;
        if (copies_start_predicate(copies, i))
            g_ptr_array_add(found, (void *)&copies[i]);
    }
}

GPtrArray *excuse_index_predicates(ExcuseIndex *index, const Excuse *excuse)
{
    const Inventory *inventory = index->inventory;
    const ExcuseTarget *target = &excuse->target;
    GPtrArray *found = g_ptr_array_new();
    if (excuse_is_local(excuse)) {
        find_in_file(index, target, g_hash_table_lookup(inventory->by_path, target->file), found);
        return found;
    }
    bool has_lines = target->first_line && !excuse_is_at_definition(excuse);
    const GPtrArray *named = has_lines ? NULL : find_by_name(index, target);
    for (guint i = 0; named && i < named->len; i++) {
        if (excuse_matches_file(excuse, inventory_file_of(inventory, named->pdata[i])->source.path))
            g_ptr_array_add(found, named->pdata[i]);
    }
    for (guint i = 0; !named && i < inventory->files->len; i++) {
        const KnownFile *file = inventory->files->pdata[i];
        if (excuse_matches_file(excuse, file->source.path))
            find_in_file(index, target, file, found);
    }
    return found;
}

static int compare_functions(gconstpointer one, gconstpointer other)
{
    const Function *a = *(const Function *const *)one;
    const Function *b = *(const Function *const *)other;
    if (a->last_line != b->last_line)
        return a->last_line < b->last_line ? -1 : 1;
    return (a->first_line > b->first_line) - (a->first_line < b->first_line);
}

static GHashTable *functions_new(const GPtrArray *units, const GPtrArray *files)
{
    GHashTable *table =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < units->len; i++) {
        const Unit *unit = units->pdata[i];
        for (guint j = 0; j < unit->functions->len; j++) {
            Function *function = &g_array_index(unit->functions, Function, j);
            const char *path = g_array_index(unit->files, SourceFile, function->file).path;
            g_ptr_array_add(list_of(table, path), function);
        }
    }
    for (guint i = 0; i < files->len; i++) {
        const KnownFile *file = files->pdata[i];
        g_ptr_array_sort(list_of(table, file->source.path), compare_functions);
    }
    return table;
}

const Function *excuse_index_function(ExcuseIndex *index, const char *path, uint32_t line)
{
    if (!index->functions)
        index->functions = functions_new(index->result->units, index->inventory->files);
    const GPtrArray *functions = g_hash_table_lookup(index->functions, path);
    guint low = 0;
    for (guint high = functions->len; low < high;) {
        guint middle = low + (high - low) / 2;
        if (((const Function *)functions->pdata[middle])->last_line < line)
            low = middle + 1;
        else
            high = middle;
    }
    return low < functions->len ? functions->pdata[low] : NULL;
}
