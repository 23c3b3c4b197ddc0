/* A report can be hundreds of megabytes, so its predicates are parsed one at a time. */
#include "coverage/baseline.h"

#include "base/error.h"
#include "coverage/result.h"

#include <cJSON.h>
#include <string.h>

typedef struct {
    const char *at;
    const char *end;
    const Selection *selection;
    Baseline *baseline;
    /* The report's members, with no element in `predicates`. */
    cJSON *head;
    uint64_t predicates_read;
} Reader;

static bool take(Reader *reader, char symbol)
{
    reader->at += strspn(reader->at, " \t\r\n");
    bool found = *reader->at == symbol;
    reader->at += found;
    return found;
}

static cJSON *take_value(Reader *reader)
{
    return cJSON_ParseWithLengthOpts(reader->at, (size_t)(reader->end - reader->at), &reader->at,
                                     false);
}

static const cJSON *member(const cJSON *object, const char *name)
{
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

static bool read_count(const cJSON *item, double most, uint64_t *count)
{
    if (!cJSON_IsNumber(item) || item->valuedouble < 0 || item->valuedouble > most)
        return false;
    *count = (uint64_t)item->valuedouble;
    return true;
}

static bool read_coverage(const cJSON *object, Coverage *coverage)
{
    for (int criterion = 0; criterion < CRITERION_COUNT; criterion++) {
        const cJSON *counts = member(object, criteria[criterion].name);
        Tally *tally = &coverage->of[criterion];
        if (!cJSON_IsNull(counts) &&
            !(read_count(member(counts, "total"), 0x1p53, &tally->total) &&
              read_count(member(counts, "met"), (double)tally->total, &tally->met)))
            return false;
    }
    return true;
}

static bool add_predicate(Reader *reader, const cJSON *predicate)
{
    const char *path = cJSON_GetStringValue(member(predicate, "file"));
    Coverage coverage = {0};
    uint64_t first = 0;
    if (!read_coverage(member(predicate, "coverage"), &coverage) ||
        !read_count(member(predicate, "line"), UINT32_MAX, &first))
        return false;
    uint64_t last = first;
    read_count(member(predicate, "end_line"), UINT32_MAX, &last);
    reader->predicates_read++;
    if (!path || selection_standing(reader->selection, path, NULL) != STANDING_JUDGED ||
        !selection_has_code(reader->selection, path, (uint32_t)first, (uint32_t)last,
                            cJSON_GetStringValue(member(predicate, "function"))))
        return true;
    Coverage *file = g_hash_table_lookup(reader->baseline->files, path);
    if (!file) {
        file = g_new0(Coverage, 1);
        g_hash_table_insert(reader->baseline->files, g_strdup(path), file);
    }
    coverage_add(file, &coverage);
    coverage_add(&reader->baseline->summary, &coverage);
    return true;
}

static cJSON *take_predicates(Reader *reader)
{
    if (!take(reader, '['))
        return NULL;
    if (take(reader, ']'))
        return cJSON_CreateArray();
    do {
        cJSON *predicate = take_value(reader);
        bool added = predicate && add_predicate(reader, predicate);
        cJSON_Delete(predicate);
        if (!added)
            return NULL;
    } while (take(reader, ','));
    return take(reader, ']') ? cJSON_CreateArray() : NULL;
}

static bool take_report(Reader *reader)
{
    if (!take(reader, '{'))
        return false;
    do {
        cJSON *key = take_value(reader);
        const char *name = cJSON_GetStringValue(key);
        cJSON *value = NULL;
        if (name && take(reader, ':'))
            value = strcmp(name, "predicates") == 0 ? take_predicates(reader) : take_value(reader);
        if (value)
            cJSON_AddItemToObject(reader->head, name, value);
        cJSON_Delete(key);
        if (!value)
            return false;
    } while (take(reader, ','));
    return take(reader, '}') && take(reader, '\0');
}

/* Returns what makes the report useless as a baseline, or NULL. */
static const char *find_fault(const Reader *reader)
{
    if (!cJSON_IsNumber(member(reader->head, "schema")) || !member(reader->head, "predicates"))
        return "it lacks the 'schema' or 'predicates' of a logicov report";
    if (cJSON_IsFalse(member(reader->head, "measured")))
        return "it comes from analyze or expr, and holds no coverage";
    if (cJSON_IsString(member(reader->head, "changed_since")))
        return "it was made with --diff, and holds only what had changed";
    if (cJSON_GetArraySize(member(reader->head, "stale")))
        return "it was made from stale data, and lacks some files";
    if (reader->predicates_read && g_hash_table_size(reader->baseline->files) == 0)
        return "none of its predicates is in the code that is judged";
    return NULL;
}

#define MEND "make one with 'logicov report -o baseline.json'"

static bool read_report(Reader *reader, const char *path, GError **error)
{
    const char *start = reader->at;
    bool parsed = take_report(reader);
    if (cJSON_GetNumberValue(member(reader->head, "schema")) > (double)RESULT_SCHEMA)
        return error_set(error, "%s: a newer logicov wrote this baseline; upgrade to read it",
                         path);
    if (!parsed) {
        unsigned line = 1;
        for (const char *c = start; c < reader->at; c++)
            line += *c == '\n';
        return error_set(error, "%s:%u: not a whole JSON report in UTF-8; " MEND, path, line);
    }
    reader->baseline->used_solver = !cJSON_IsFalse(member(reader->head, "solver"));
    const char *fault = find_fault(reader);
    return !fault || error_set(error, "%s cannot be a baseline: %s; " MEND, path, fault);
}

Baseline *baseline_load(const char *path, const Selection *selection, GError **error)
{
    g_autofree char *text = NULL;
    gsize length = 0;
    g_autoptr(GError) failure = NULL;
    if (!g_file_get_contents(path, &text, &length, &failure)) {
        error_set(error, "cannot read the baseline %s: %s; " MEND, path,
                  strrchr(failure->message, ':') + 2);
        return NULL;
    }
    Baseline *baseline = g_new0(Baseline, 1);
    baseline->files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    size_t mark = g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0;
    Reader reader = {text + mark, text + length, selection, baseline, cJSON_CreateObject(), 0};
    if (!read_report(&reader, path, error))
        g_clear_pointer(&baseline, baseline_free);
    cJSON_Delete(reader.head);
    return baseline;
}

void baseline_free(Baseline *baseline)
{
    if (!baseline)
        return;
    g_hash_table_unref(baseline->files);
    g_free(baseline);
}
