#include "coverage/excusing.h"

#include "config/glob.h"
#include "coverage/excuse_comments.h"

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

static const Function *function_from(const Unit *unit, const char *path, uint32_t line)
{
    const Function *first = NULL;
    for (guint i = 0; i < unit->functions->len; i++) {
        const Function *function = &g_array_index(unit->functions, Function, i);
        if (function->last_line >= line && function->first_line <= line + MAX_HEADING_LINES &&
            (!first || function->first_line < first->first_line) &&
            strcmp(g_array_index(unit->files, SourceFile, function->file).path, path) == 0)
            first = function;
    }
    return first;
}

static void find_function(const Result *result, ExcuseTarget *target)
{
    for (guint i = 0; !target->function && i < result->units->len; i++) {
        const Function *function =
            function_from(result->units->pdata[i], target->file, target->first_line);
        if (function) {
            target->function = g_strdup(function->name);
            target->first_line = function->first_line;
            target->last_line = function->last_line;
        }
    }
}

static bool same_without_spaces(const char *one, const char *other)
{
    for (;; one++, other++) {
        one += strspn(one, " \t\r\n");
        other += strspn(other, " \t\r\n");
        if (*one != *other || !*one)
            return *one == *other;
    }
}

/* Whether the text is MACRO or MACRO(...), and no more. */
static bool is_use_of(const char *text, const char *macro)
{
    if (strncmp(text, macro, strlen(macro)) != 0)
        return false;
    text += strlen(macro);
    text += strspn(text, " ");
    for (int depth = 0; *text; text++) {
        depth += (*text == '(') - (*text == ')');
        if (depth == 0)
            return *text == ')' && !text[1];
    }
    return true;
}

static bool comes_from(const Leaf *clause, const char *macro)
{
    size_t length = strlen(macro);
    for (const char *at = clause->outer_macros; at; at = strchr(at + 1, ' ')) {
        if (strcspn(at + 1, " ") == length && strncmp(at + 1, macro, length) == 0)
            return true;
    }
    return g_strcmp0(macro, clause->macro) == 0;
}

/* In `EITHER(a) && b` the top operator may be the macro's, and yet `b` is not. */
static bool lies_in_macro(const Predicate *predicate, const char *macro)
{
    if (is_use_of(predicate->text, macro))
        return true;
    return g_strcmp0(macro, predicate->macro) == 0 &&
           (predicate->kind != PREDICATE_EXPRESSION || !strstr(predicate->text, macro));
}

/* A comment is about the one definition that it stands at, though others may share its name. */
static bool uses_definition(const PredicateCopy *copy, const ExcuseTarget *target)
{
    for (uint32_t i = 0; i < copy->predicate->macro_count; i++) {
        const MacroDefinition *macro =
            &g_array_index(copy->unit->macros, MacroDefinition, copy->predicate->macros[i]);
        if (macro->file != NO_FILE && macro->first_line <= target->first_line &&
            target->first_line <= macro->last_line &&
            strcmp(g_array_index(copy->unit->files, SourceFile, macro->file).path, target->file) ==
                0)
            return true;
    }
    return false;
}

static bool is_at_definition(const Excuse *excuse)
{
    return excuse->origin == EXCUSE_FROM_COMMENT && excuse->target.macro;
}

static bool overlaps(const ExcuseTarget *target, const Span *span)
{
    return !target->first_line ||
           (span->start.line <= target->last_line && target->first_line <= span->end.line);
}

static bool matches_predicate(const Excuse *excuse, const PredicateCopy *copy)
{
    const ExcuseTarget *target = &excuse->target;
    const Predicate *predicate = copy->predicate;
    if (is_at_definition(excuse))
        return uses_definition(copy, target);
    return overlaps(target, &predicate->span) &&
           (!target->function || g_strcmp0(target->function, predicate->function) == 0) &&
           (!target->predicate || same_without_spaces(target->predicate, predicate->text));
}

static bool matches_clause(const Excuse *excuse, const Predicate *predicate, const Leaf *clause)
{
    const ExcuseTarget *target = &excuse->target;
    const char *macro = target->macro;
    /* A marker is about its lines, as it is for gcov's branches. */
    if (excuse->origin == EXCUSE_FROM_MARKER)
        return overlaps(target, &clause->span);
    if (target->clause && !same_without_spaces(target->clause, clause->text) &&
        !(*target->clause == '!' && same_without_spaces(target->clause + 1, clause->text)))
        return false;
    return !macro || comes_from(clause, macro) || is_use_of(clause->text, macro) ||
           lies_in_macro(predicate, macro);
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

/* The first excuse of a clause keeps it. Once all have one, so has the predicate. */
static void excuse_predicate(Excuse *excuse, ResultPredicate *predicate)
{
    const Predicate *source = predicate->source;
    if (!predicate->clause_excuses)
        predicate->clause_excuses = g_new0(Excuse *, source->formula->clause_count);
    bool whole = true;
    for (uint32_t i = 0; i < source->formula->clause_count; i++) {
        if (!predicate->clause_excuses[i] && matches_clause(excuse, source, &source->clauses[i]))
            predicate->clause_excuses[i] = excuse;
        whole = whole && predicate->clause_excuses[i];
    }
    if (whole && !predicate->excuse)
        predicate->excuse = excuse;
    excuse->judged_matches++;
}

static void try_predicate(const Result *result, Excuse *excuse, const PredicateCopy *copy)
{
    if ((copy > result->copies && copy[-1].next) || !matches_predicate(excuse, copy))
        return;
    const Predicate *source = copy->predicate;
    bool matches = false;
    for (uint32_t i = 0; !matches && i < source->formula->clause_count; i++)
        matches = matches_clause(excuse, source, &source->clauses[i]);
    excuse->matches += matches;
    ResultPredicate *predicate = matches ? judged_predicate(result, copy) : NULL;
    if (predicate)
        excuse_predicate(excuse, predicate);
}

static void try_file(const Result *result, Excuse *excuse, const KnownFile *file)
{
    const ExcuseTarget *target = &excuse->target;
    const PredicateCopy *copies = result->copies + file->first_copy;
    bool has_lines = target->first_line && !is_at_definition(excuse);
    size_t low = 0;
    for (size_t high = has_lines ? file->copy_count : 0; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (copies[middle].predicate->span.start.line + file->tallest_span < target->first_line)
            low = middle + 1;
        else
            high = middle;
    }
    for (size_t i = low; i < file->copy_count; i++) {
        if (has_lines && copies[i].predicate->span.start.line > target->last_line)
            break;
        try_predicate(result, excuse, &copies[i]);
    }
}

static bool matches_file(const Excuse *excuse, const char *path)
{
    const char *file = excuse->target.file;
    if (excuse->origin == EXCUSE_FROM_CONFIG)
        return !file || glob_matches(file, path);
    return is_at_definition(excuse) || strcmp(file, path) == 0;
}

static bool matches_unmeasured(const Excuse *excuse, const ResultUnmeasured *code)
{
    const ExcuseTarget *target = &excuse->target;
    if (target->predicate || target->clause || target->macro || !matches_file(excuse, code->file) ||
        (target->function && g_strcmp0(target->function, code->function) != 0))
        return false;
    if (!target->first_line)
        return true;
    if (!code->last_line)
        return false;
    bool holds_it = target->first_line <= code->first_line && code->last_line <= target->last_line;
    bool points_at_it = target->first_line == code->line || target->first_line == code->first_line;
    return holds_it || (points_at_it && excuse->origin != EXCUSE_FROM_MARKER);
}

static void try_left_out(Result *result, const Inventory *inventory, Excuse *excuse)
{
    for (guint i = 0; i < result->unmeasured->len; i++) {
        ResultUnmeasured *code = &g_array_index(result->unmeasured, ResultUnmeasured, i);
        if (!matches_unmeasured(excuse, code))
            continue;
        excuse->matches++;
        excuse->judged_matches++;
        if (!code->excuse) {
            code->excuse = excuse;
            excuse->unmeasured++;
        }
    }
    for (guint i = 0; i < inventory->unjudged->len; i++)
        excuse->matches +=
            matches_unmeasured(excuse, &g_array_index(inventory->unjudged, ResultUnmeasured, i));
}

static void apply(Result *result, const Inventory *inventory, Excuse *excuse)
{
    if (excuse->target.whole_function)
        find_function(result, &excuse->target);
    if (excuse->unclosed || (excuse->target.whole_function && !excuse->target.function))
        return;
    if (excuse->origin != EXCUSE_FROM_CONFIG && !is_at_definition(excuse)) {
        try_file(result, excuse, g_hash_table_lookup(inventory->by_path, excuse->target.file));
    } else {
        for (guint i = 0; i < inventory->files->len; i++) {
            const KnownFile *file = inventory->files->pdata[i];
            if (matches_file(excuse, file->source.path))
                try_file(result, excuse, file);
        }
    }
    try_left_out(result, inventory, excuse);
}

/* One that matches nothing is news only if all that it could have matched was looked at. */
static bool is_listed(const Result *result, const Selection *selection, const Excuse *excuse)
{
    if (excuse->matches)
        return excuse->judged_matches > 0;
    if (result->splits_files || (excuse->origin == EXCUSE_FROM_MARKER && !excuse->unclosed))
        return false;
    if (excuse->origin == EXCUSE_FROM_CONFIG || is_at_definition(excuse))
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
    for (ExcuseOrigin origin = 0; origin <= EXCUSE_FROM_MARKER; origin++) {
        for (guint i = 0; i < excuses->len; i++) {
            Excuse *excuse = excuses->pdata[i];
            if (excuse->origin != origin)
                continue;
            apply(result, inventory, excuse);
            if (is_listed(result, selection, excuse))
                g_ptr_array_add(result->excuses, excuse);
        }
    }
    g_ptr_array_sort(result->excuses, compare_excuses);
    return true;
}
