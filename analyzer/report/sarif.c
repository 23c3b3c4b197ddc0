/* SARIF 2.1.0: a result for each predicate that needs tests, each finding and each problem. */
#include "report/writers.h"

#include "base/text.h"
#include "coverage/doubts.h"
#include "report/json.h"
#include "report/wording.h"

#define ROOT_ID "%SRCROOT%"

enum { MAX_TESTS_IN_MESSAGE = 16 };

typedef struct {
    FILE *out;
    /* The rules that results have named so far. */
    cJSON *rules;
    GHashTable *rule_ids;
    guint result_count;
} Log;

static void add_message(cJSON *object, const char *name, const char *text)
{
    g_autoptr(GString) plain = g_string_new(NULL);
    text_append_visible(plain, text);
    /* In a message, braces are placeholders and [a](b) is a link. */
    g_string_replace(plain, "{", "{{", 0);
    g_string_replace(plain, "}", "}}", 0);
    g_string_replace(plain, "](", "] (", 0);
    json_add_text(json_add_object(object, name), "text", plain->str);
}

static char *uri_of(const char *path)
{
    g_autofree char *escaped = g_uri_escape_string(path, "/", FALSE);
    return g_strconcat(g_path_is_absolute(path) ? "file://" : "", escaped, NULL);
}

/* A line or column of 0 is left out. */
static void add_location(cJSON *entry, const char *path, Span span)
{
    cJSON *location = json_append_object(json_add_array(entry, "locations"));
    cJSON *physical = json_add_object(location, "physicalLocation");
    cJSON *artifact = json_add_object(physical, "artifactLocation");
    g_autofree char *uri = uri_of(path);
    json_add_text(artifact, "uri", uri);
    if (!g_path_is_absolute(path))
        json_add_text(artifact, "uriBaseId", ROOT_ID);
    cJSON *region = json_add_object(physical, "region");
    json_add_count(region, "startLine", MAX(span.start.line, 1));
    if (!span.start.column)
        return;
    json_add_count(region, "startColumn", span.start.column);
    json_add_count(region, "endLine", span.end.line);
    json_add_count(region, "endColumn", span.end.column);
}

typedef struct {
    /* It outlives the log. */
    const char *id;
    const char *title;
    const char *help;
    const char *level;
} Rule;

static void print_result(Log *log, const Rule *rule, const char *path, Span span, const char *text)
{
    if (g_hash_table_add(log->rule_ids, (char *)rule->id)) {
        cJSON *object = json_append_object(log->rules);
        json_add_text(object, "id", rule->id);
        add_message(object, "shortDescription", rule->title);
        add_message(object, "fullDescription", rule->title);
        add_message(object, "help", rule->help);
    }
    cJSON *entry = cJSON_CreateObject();
    json_add_text(entry, "ruleId", rule->id);
    json_add_text(entry, "level", rule->level);
    add_message(entry, "message", text);
    add_location(entry, path, span);
    fputs(log->result_count++ ? ",\n" : "\n", log->out);
    json_print(entry, log->out);
}

static void print_gap(Log *log, const Result *result, const ResultPredicate *predicate)
{
    const CriterionInfo *criterion = &criteria[result->criterion];
    const Tally *tally = &predicate->coverage.of[result->criterion];
    bool measured = result->kind == RESULT_MEASURED;
    g_autofree char *figure = tally_in_words(tally);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s of '%s' %s%s.", criterion->label, predicate->source->text,
                    tally->not_measured ? "is not measured: it has too many paths"
                    : measured          ? "is "
                                        : "needs tests",
                    measured && !tally->not_measured ? figure : "");
    Plan *plan = plan_new(result, predicate, result->criterion);
    for (uint32_t i = 0; i < MIN(plan->count, MAX_TESTS_IN_MESSAGE); i++) {
        g_autofree char *words = test_in_words(predicate, &plan->tests[i]);
        g_string_append_printf(text, " Add a test with %s.", words);
    }
    if (!tally->not_measured && (plan->count > MAX_TESTS_IN_MESSAGE || !plan->complete))
        g_string_append(text, " More are needed.");
    plan_free(plan);
    g_autofree char *title = g_strdup_printf("The tests do not reach %s.", criterion->title);
    Rule rule = {criterion->name, title,
                 "Add the tests that the message lists, or excuse the code.",
                 measured ? "warning" : "note"};
    print_result(log, &rule, predicate->file->path, predicate->source->span, text->str);
}

static void print_findings(Log *log, const ResultPredicate *predicate)
{
    const Proofs *proofs = predicate->proofs;
    for (guint i = 0; i < proofs->findings->len; i++) {
        const Finding *finding = &g_array_index(proofs->findings, Finding, i);
        g_autofree char *title = g_strdup_printf("A likely bug: %s.", finding->kind);
        Rule rule = {finding->kind, title, "Check that the predicate says what was meant.",
                     "warning"};
        print_result(log, &rule, predicate->file->path, predicate->source->span, finding->message);
    }
}

/* Returns the invocation, which holds the problems that have no place. */
static cJSON *print_problems(Log *log, const Result *result, const ReportOptions *options)
{
    cJSON *invocation = cJSON_CreateObject();
    json_add_bool(invocation, "executionSuccessful", true);
    cJSON *notes = json_add_array(invocation, "toolExecutionNotifications");
    g_autoptr(GArray) problems = format_problems(result, options);
    for (guint i = 0; i < problems->len; i++) {
        const GateProblem *problem = &g_array_index(problems, GateProblem, i);
        Rule rule = {doubt_name_at(problem->doubt), doubt_title(problem->doubt),
                     doubt_mend(problem->doubt), problem->allowed ? "note" : "error"};
        g_autofree char *text = g_strconcat(rule.title, ": ", problem->message, NULL);
        if (problem->file) {
            print_result(log, &rule, problem->file, (Span){.start.line = problem->line}, text);
            continue;
        }
        cJSON *note = json_append_object(notes);
        json_add_text(note, "level", rule.level);
        add_message(note, "message", text);
    }
    return invocation;
}

/* Returns the members of the run that follow its results. It takes the rules and the invocation. */
static cJSON *run_object(const Result *result, const ReportOptions *options, cJSON *rules,
                         cJSON *invocation)
{
    cJSON *run = cJSON_CreateObject();
    cJSON *driver = json_add_object(json_add_object(run, "tool"), "driver");
    json_add_text(driver, "name", "logicov");
    json_add_text(driver, "version", LOGICOV_VERSION);
    json_add(driver, "rules", rules);
    cJSON_AddItemToArray(json_add_array(run, "invocations"), invocation);
    g_autofree char *folder = g_build_path("/", result->root, "/", NULL);
    g_autofree char *uri = uri_of(folder);
    json_add_text(json_add_object(json_add_object(run, "originalUriBaseIds"), ROOT_ID), "uri", uri);
    json_add_text(run, "columnKind", "unicodeCodePoints");
    cJSON *properties = json_add_object(run, "properties");
    json_add(properties, "summary", json_coverage(&result->summary));
    if (options->verdict)
        json_add_bool(properties, "passed", options->verdict->passed);
    return run;
}

void sarif_write(const Result *result, const ReportOptions *options, FILE *out)
{
    g_autoptr(GHashTable) rule_ids = g_hash_table_new(g_str_hash, g_str_equal);
    Log log = {out, cJSON_CreateArray(), rule_ids, 0};
    fputs("{\"$schema\": \"https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
          "sarif-schema-2.1.0.json\",\n\"version\": \"2.1.0\",\n\"runs\": [{\"results\": [",
          out);
    cJSON *invocation = print_problems(&log, result, options);
    for (guint i = 0; i < result->predicates->len && !ferror(out); i++) {
        const ResultPredicate *predicate = result_predicate(result, i);
        const Tally *tally = &predicate->coverage.of[result->criterion];
        if (tally_missing(tally) || (tally->not_measured && !predicate->excuse))
            print_gap(&log, result, predicate);
        if (predicate->proofs)
            print_findings(&log, predicate);
    }
    fputs("\n]", out);
    cJSON *run = run_object(result, options, log.rules, invocation);
    while (run->child) {
        fprintf(out, ",\n\"%s\": ", run->child->string);
        json_print(cJSON_DetachItemViaPointer(run, run->child), out);
    }
    cJSON_Delete(run);
    fputs("\n}]}\n", out);
}
