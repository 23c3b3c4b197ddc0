/* Long arrays are built and printed an element at a time, so memory does not grow with them. */
#include "report/json.h"

#include "coverage/attribution.h"
#include "report/left_out.h"
#include "report/writers.h"

static void print_member(FILE *out, const char *name, cJSON *item)
{
    fprintf(out, ",\n\"%s\": ", name);
    json_print(item, out);
}

static void begin_array(FILE *out, const char *name)
{
    fprintf(out, ",\n\"%s\": [", name);
}

static void print_element(FILE *out, guint index, cJSON *item)
{
    fputs(index ? ",\n  " : "\n  ", out);
    json_print(item, out);
}

static void end_array(FILE *out, guint count)
{
    fputs(count ? "\n]" : "]", out);
}

/* A baseline needs the marks of a predicate that has no vectors. */
static void add_marks(cJSON *object, const Observation *observed)
{
    cJSON *marks = json_add_array(object, "marks");
    for (uint32_t i = 0; i < observed->vectors.width; i++)
        cJSON_AddItemToArray(marks, cJSON_CreateNumber(observed->marks[i]));
    cJSON_AddItemToArray(marks, cJSON_CreateNumber(observed->results));
}

static void print_predicates(FILE *out, const Result *result, const ReportOptions *options)
{
    begin_array(out, "predicates");
    for (guint i = 0; i < result->predicates->len && !ferror(out); i++) {
        const ResultPredicate *predicate = result_predicate(result, i);
        cJSON *object = json_predicate(result, predicate);
        if (predicate->observed.marks && result->store)
            add_marks(object, &predicate->observed);
        if (predicate->source->macro_values) {
            g_autofree char *hash =
                g_strdup_printf("%016" G_GINT64_MODIFIER "x", predicate->source->macro_values);
            json_add_text(object, "macro_hash", hash);
        }
        if (left_out_withheld(result, predicate))
            json_add_text(object, "withheld", left_out_withheld(result, predicate));
        cJSON *member = NULL;
        cJSON_ArrayForEach (member, options->extra_json)
            cJSON_AddItemReferenceToObject(object, member->string, member);
        print_element(out, i, object);
    }
    end_array(out, result->predicates->len);
}

static void print_files(FILE *out, const Result *result)
{
    guint count = 0;
    begin_array(out, "files");
    for (guint i = 0; result->kind != RESULT_FORMULA && i < result->files->len; i++) {
        const ResultFile *file = result_file(result, i);
        cJSON *object = cJSON_CreateObject();
        json_add_text(object, "file", file->path);
        json_add_count(object, "predicates", file->predicate_count);
        json_add_count(object, "switches", file->switch_count);
        json_add(object, "coverage", json_coverage(&file->coverage));
        print_element(out, count++, object);
    }
    end_array(out, count);
}

cJSON *json_set_aside(const Result *result)
{
    cJSON *array = cJSON_CreateArray();
    for (guint i = 0; i < result->set_aside->len; i++) {
        const SetAside *aside = &g_array_index(result->set_aside, SetAside, i);
        cJSON *object = json_append_object(array);
        json_add_text(object, "folder", aside->folder);
        if (aside->is_skeleton)
            json_add_bool(object, "skeleton", true);
        json_add_count(object, "predicates", aside->predicate_count);
        json_add(object, "coverage", json_coverage(&aside->coverage));
    }
    return array;
}

static cJSON *unmeasured_array(const Result *result)
{
    cJSON *array = cJSON_CreateArray();
    for (guint i = 0; i < result->unmeasured->len; i++) {
        const ResultUnmeasured *code = &g_array_index(result->unmeasured, ResultUnmeasured, i);
        if (code->is_not_built && !code->line)
            continue;
        cJSON *object = json_append_object(array);
        json_add_text(object, "file", code->file);
        if (code->line)
            json_add_count(object, "line", code->line);
        json_add_text(object, "function", code->function);
        json_add_text(object, "reason", code->reason);
        if (code->is_not_built)
            json_add_bool(object, "not_built", true);
        if (code->excuse)
            json_add_text(object, "excuse", code->excuse->reason);
    }
    return array;
}

static void print_not_compiled(FILE *out, const Result *result)
{
    begin_array(out, "not_compiled");
    for (guint i = 0; i < result->not_compiled->len; i++) {
        const NotCompiled *branch = &g_array_index(result->not_compiled, NotCompiled, i);
        cJSON *object = cJSON_CreateObject();
        json_add_text(object, "file", branch->file);
        json_add_count(object, "line", branch->first_line);
        json_add_count(object, "end_line", branch->last_line);
        print_element(out, i, object);
    }
    end_array(out, result->not_compiled->len);
}

static void print_states(FILE *out, const Result *result)
{
    begin_array(out, "states");
    for (guint i = 0; i < result->accounts->len; i++) {
        const Account *account = &g_array_index(result->accounts, Account, i);
        cJSON *object = cJSON_CreateObject();
        json_add_text(object, "file", account->path);
        json_add_text(object, "state", file_state_name(account->state));
        if (account->state > FILE_EXCLUDED)
            json_add_text(object, "reason", file_state_words(account->state));
        print_element(out, i, object);
    }
    end_array(out, result->accounts->len);
}

static cJSON *unjudged_array(const Result *result)
{
    cJSON *array = cJSON_CreateArray();
    for (guint i = 0; i < result->unjudged_changes->len; i++) {
        const UnjudgedChange *change = &g_array_index(result->unjudged_changes, UnjudgedChange, i);
        cJSON *object = json_append_object(array);
        json_add_text(object, "file", change->file);
        json_add_text(object, "reason", change->reason);
    }
    return array;
}

static cJSON *stale_array(const Store *store)
{
    cJSON *array = cJSON_CreateArray();
    for (guint i = 0; i < store->stale->len; i++) {
        const StaleUnit *unit = &g_array_index(store->stale, StaleUnit, i);
        cJSON *object = json_append_object(array);
        json_add_text(object, "file", unit->source);
        json_add_text(object, "changed", unit->changed);
        json_add_text(object, "reason", unit->reason);
    }
    return array;
}

static cJSON *excuse_object(const Result *result, const Excuse *excuse)
{
    cJSON *object = cJSON_CreateObject();
    json_add_text(object, "file", excuse->file);
    json_add_count(object, "line", excuse->line);
    json_add_text(object, "origin", excuse_origin_name(excuse->origin));
    json_add_text(object, "reason", excuse->reason);
    if (excuse->by)
        json_add_text(object, "by", excuse->by);
    if (excuse->ticket)
        json_add_text(object, "ticket", excuse->ticket);
    json_add_text(object, "state", excuse_state_name(excuse_state(excuse, result->criterion)));
    json_add_count(object, "matches", excuse->judged_matches);
    json_add_count(object, "requirements", excuse->requirements[result->criterion]);
    return object;
}

static void print_excuses(FILE *out, const Result *result)
{
    begin_array(out, "excuses");
    for (guint i = 0; i < result->excuses->len; i++)
        print_element(out, i, excuse_object(result, result->excuses->pdata[i]));
    end_array(out, result->excuses->len);
}

static cJSON *named_tests_object(const Result *result)
{
    TestSubset *subset = attribution_subset(result);
    cJSON *object = cJSON_CreateObject();
    json_add_count(object, "count", attribution_test_count(result));
    json_add_count(object, "met", subset->met);
    json_add(object, "subset", json_texts(subset->names));
    test_subset_free(subset);
    return object;
}

void json_write(const Result *result, const ReportOptions *options, FILE *out)
{
    fprintf(out, "{\n\"schema\": %d", RESULT_SCHEMA);
    print_member(out, "measured", cJSON_CreateBool(result->kind == RESULT_MEASURED));
    print_member(out, "root", json_text(result->root));
    print_member(out, "criterion", json_text(criteria[result->criterion].name));
    print_member(out, "solver", cJSON_CreateBool(result->uses_solver));
    if (result->changed_since)
        print_member(out, "changed_since", json_text(result->changed_since));
    print_member(out, "summary", json_coverage(&result->summary));
    if (options->verdict)
        print_member(out, "gate", json_verdict(result, options->verdict));
    fprintf(out, ",\n\"switches\": %u,\n\"excluded\": %u", result->switch_count,
            result->excluded_count);
    print_files(out, result);
    print_predicates(out, result, options);
    print_member(out, "set_aside", json_set_aside(result));
    print_member(out, "unmeasured", unmeasured_array(result));
    print_member(out, "not_built", json_texts(result->not_built));
    print_not_compiled(out, result);
    if (result->changed_since)
        print_member(out, "changed_not_judged", unjudged_array(result));
    print_excuses(out, result);
    if (attribution_test_count(result))
        print_member(out, "named_tests", named_tests_object(result));
    if (result->store) {
        print_states(out, result);
        print_member(out, "deleted", json_texts(result->store->deleted));
        print_member(out, "stale", stale_array(result->store));
        print_member(out, "lost_hits", json_texts(result->store->losses));
    }
    print_member(out, "evidence", json_evidence(result));
    fputs("\n}\n", out);
}
