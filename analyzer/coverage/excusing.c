#include "coverage/excusing.h"

#include "coverage/excuse_comments.h"
#include "coverage/excuse_index.h"
#include "coverage/excuse_match.h"

#include <stdlib.h>
#include <string.h>

/* How far a function's name may lie below the start of its definition. */
enum { MAX_HEADING_LINES = 3 };

static bool read_file_excuses(const Project *project, const KnownFile *file, GPtrArray *excuses,
                              GError **error)
{
    g_autofree char *path = project_absolute_path(project, file->source.path);
    /* A source that came from standard input has no file, and so no excuses. */
    g_autoptr(GMappedFile) mapped = g_mapped_file_new(path, FALSE, NULL);
    size_t length = mapped ? g_mapped_file_get_length(mapped) : 0;
    if (!length || !excuse_comments_may_be_in(g_mapped_file_get_contents(mapped), length))
        return true;
    g_autoptr(GString) text = g_string_new_len(g_mapped_file_get_contents(mapped), (gssize)length);
    /* Compilers end a line at a lone carriage return too. */
    for (char *at = text->str; (at = strchr(at, '\r')); at++) {
        if (at[1] != '\n')
            *at = '\n';
    }
    guint before = excuses->len;
    bool judged = file->standing == STANDING_JUDGED;
    if (excuse_comments_read(file->source.path, text->str, length, excuses, judged ? error : NULL))
        return true;
    g_ptr_array_set_size(excuses, (gint)before);
    return !judged;
}

/* Makes a target of the function that a comment is in or above. Returns false if there is none. */
static bool find_function(ExcuseIndex *index, ExcuseTarget *target)
{
    const Function *function = excuse_index_function(index, target->file, target->first_line);
    if (!function || function->first_line > target->first_line + MAX_HEADING_LINES)
        return false;
    target->function = g_strdup(function->name);
    target->first_line = function->first_line;
    target->last_line = function->last_line;
    return true;
}

static int compare_copies(const void *copy, const void *predicate)
{
    const PredicateCopy *other = ((const ResultPredicate *)predicate)->copies;
    return ((const PredicateCopy *)copy > other) - ((const PredicateCopy *)copy < other);
}

static ResultPredicate *judged_predicate(const Result *result, const PredicateCopy *copy)
{
    if (result->predicates->len == 0)
        return NULL;
    return bsearch(copy, result->predicates->data, result->predicates->len, sizeof(ResultPredicate),
                   compare_copies);
}

/* The first excuse of a clause's value keeps it. Once all have one, so has the predicate. */
static void excuse_predicate(Excuse *excuse, ResultPredicate *predicate)
{
    const Predicate *source = predicate->source;
    if (!predicate->clause_excuses)
        predicate->clause_excuses =
            g_malloc0_n(source->formula->clause_count, sizeof *predicate->clause_excuses);
    bool whole = true;
    for (uint32_t i = 0; i < source->formula->clause_count; i++) {
        const Leaf *clause = &source->clauses[i];
        Excuse **of_value = predicate->clause_excuses[i];
        for (int value = 0; value < 2; value++) {
            if (!of_value[value] && excuse_matches_clause(excuse, source, clause) &&
                excuse_matches_value(excuse, clause, value))
                of_value[value] = excuse;
            whole = whole && of_value[value];
        }
    }
    if (whole && !predicate->excuse)
        predicate->excuse = excuse;
    excuse->judged_matches++;
}

static void try_left_out(Result *result, const Inventory *inventory, Excuse *excuse)
{
    for (guint i = 0; i < result->unmeasured->len; i++) {
        ResultUnmeasured *code = &g_array_index(result->unmeasured, ResultUnmeasured, i);
        if (!excuse_matches_unmeasured(excuse, code))
            continue;
        excuse->matches++;
        excuse->judged_matches++;
        if (!code->excuse) {
            code->excuse = excuse;
            excuse->unmeasured++;
        }
    }
    for (guint i = 0; i < inventory->unjudged->len; i++)
        excuse->matches += excuse_matches_unmeasured(
            excuse, &g_array_index(inventory->unjudged, ResultUnmeasured, i));
}

static void apply(Result *result, const Inventory *inventory, ExcuseIndex *index, Excuse *excuse)
{
    if (excuse->flaw != EXCUSE_IN_USE ||
        (excuse->target.whole_function && !find_function(index, &excuse->target)))
        return;
    g_autoptr(GPtrArray) candidates = excuse_index_predicates(index, excuse);
    for (guint i = 0; i < candidates->len; i++) {
        if (!excuse_matches_predicate(excuse, candidates->pdata[i]))
            continue;
        excuse->matches++;
        ResultPredicate *predicate = judged_predicate(result, candidates->pdata[i]);
        if (predicate)
            excuse_predicate(excuse, predicate);
    }
    try_left_out(result, inventory, excuse);
}

/* One that matches nothing is news only if all that it could have matched was looked at. */
static bool is_listed(const Result *result, const Selection *selection, const Excuse *excuse)
{
    if (excuse->matches)
        return excuse->judged_matches > 0;
    if (result->splits_files)
        return false;
    if (!excuse_is_local(excuse))
        return selection->places->len == 0 && !(result->store && result->store->stale->len);
    return selection_standing(selection, excuse->file, NULL) == STANDING_JUDGED;
}

static int compare_excuses(gconstpointer one, gconstpointer other)
{
    const Excuse *a = *(Excuse *const *)one;
    const Excuse *b = *(Excuse *const *)other;
    int order = strcmp(a->file, b->file);
    return order ? order : (a->line > b->line) - (a->line < b->line);
}

bool excusing_apply(Result *result, const Selection *selection, const Inventory *inventory,
                    GError **error)
{
    GPtrArray *excuses = result->all_excuses;
    for (guint i = 0; i < inventory->files->len; i++) {
        if (!read_file_excuses(selection->project, inventory->files->pdata[i], excuses, error))
            return false;
    }
    for (guint i = 0; i < selection->config->excuses->len; i++)
        g_ptr_array_add(excuses, excuse_copy(selection->config->excuses->pdata[i]));
    g_autoptr(ExcuseIndex) index = excuse_index_new(result, inventory);
    for (ExcuseOrigin origin = 0; origin <= EXCUSE_FROM_MARKER; origin++) {
        for (guint i = 0; i < excuses->len; i++) {
            Excuse *excuse = excuses->pdata[i];
            if (excuse->origin != origin)
                continue;
            apply(result, inventory, index, excuse);
            if (is_listed(result, selection, excuse))
                g_ptr_array_add(result->excuses, excuse);
        }
    }
    g_ptr_array_sort(result->excuses, compare_excuses);
    return true;
}
