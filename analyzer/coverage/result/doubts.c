#include "coverage/result/doubts.h"

#include "base/hash.h"
#include "config/glob.h"

static void problem_clear(GateProblem *problem)
{
    g_free(problem->message);
}

void doubts_add(GArray *problems, Doubt doubt, const char *file, uint32_t line, const char *format,
                ...)
{
    va_list values;
    va_start(values, format);
    GateProblem problem = {doubt, file, line, g_strdup_vprintf(format, values), false};
    va_end(values);
    g_array_append_val(problems, problem);
}

static void add_stale(GArray *problems, const Store *store)
{
    for (guint i = 0; i < store->stale->len; i++) {
        const StaleUnit *unit = &g_array_index(store->stale, StaleUnit, i);
        doubts_add(problems, DOUBT_STALE, unit->source, 0, "%s", unit->reason);
    }
}

static void add_failed_runs(GArray *problems, const Store *store)
{
    for (guint i = 0; i < store->runs->len; i++) {
        const StoredRun *run = &g_array_index(store->runs, StoredRun, i);
        if (!run->finished)
            doubts_add(problems, DOUBT_FAILED_RUN, NULL, 0, "'%s' %s", run->command,
                       run->is_running ? "is still running" : "did not finish");
        else if (run->status)
            doubts_add(problems, DOUBT_FAILED_RUN, NULL, 0, "'%s' ended with status %d",
                       run->command, run->status);
    }
}

static void add_data_doubts(GArray *problems, const Result *result)
{
    const Store *store = result->store;
    if (store->units->len == 0 && store->stale->len == 0)
        doubts_add(problems, DOUBT_NO_DATA, NULL, 0, "nothing in %s was built under logicov",
                   result->root);
    else if (result->predicates->len && !result_has_run(result) && store->stale->len == 0)
        doubts_add(problems, DOUBT_NO_DATA, NULL, 0, "no measured program has run");
    add_stale(problems, store);
    add_failed_runs(problems, store);
    for (guint i = 0; i < store->losses->len; i++)
        doubts_add(problems, DOUBT_LOST_HITS, NULL, 0, "%s", (const char *)store->losses->pdata[i]);
}

static void add_overruled(GArray *problems, const ResultPredicate *predicate)
{
    for (guint i = 0; predicate->proofs && i < predicate->proofs->reasons->len; i++) {
        const Impossibility *proof = &g_array_index(predicate->proofs->reasons, Impossibility, i);
        if (proof->overruled)
            doubts_add(problems, DOUBT_OVERRULED, predicate->file->path,
                       predicate->source->span.start.line, "a run contradicts \"%s\"",
                       proof->reason);
    }
}

static void *place_key(const char *file, uint32_t line)
{
    return HASH_KEY(hash_mix(hash_text(file), line));
}

void doubts_add_left_out(GArray *problems, const Result *result)
{
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < problems->len; i++) {
        const GateProblem *problem = &g_array_index(problems, GateProblem, i);
        if (problem->doubt == DOUBT_UNMEASURED || problem->doubt == DOUBT_NOT_BUILT)
            g_hash_table_add(known, place_key(problem->file, problem->line));
    }
    for (guint i = 0; i < result->unmeasured->len; i++) {
        const ResultUnmeasured *code = &g_array_index(result->unmeasured, ResultUnmeasured, i);
        if (!code->excuse && !g_hash_table_contains(known, place_key(code->file, code->line)))
            doubts_add(problems, code->is_not_built ? DOUBT_NOT_BUILT : DOUBT_UNMEASURED,
                       code->file, code->line, "%s%s%s", code->function ? code->function : "",
                       code->function ? ": " : "", code->reason);
    }
}

GArray *doubts_find(const Result *result)
{
    GArray *problems = g_array_new(FALSE, FALSE, sizeof(GateProblem));
    g_array_set_clear_func(problems, (GDestroyNotify)problem_clear);
    if (result->store)
        add_data_doubts(problems, result);
    doubts_add_left_out(problems, result);
    for (guint i = 0; i < result->predicates->len; i++)
        add_overruled(problems, result_predicate(result, i));
    return problems;
}

bool check_holds_predicate(const GateCheck *check, const ResultPredicate *predicate)
{
    if (check->is_new)
        return check->is_new[predicate - result_predicate(check->result, 0)];
    return !check->path || glob_matches(check->path, predicate->file->path);
}

void doubts_add_too_wide(GArray *problems, const Result *result, const GateCheck *check)
{
    for (guint i = 0; check->tally.not_measured && i < result->predicates->len; i++) {
        const ResultPredicate *predicate = result_predicate(result, i);
        if (predicate->coverage.of[check->criterion].not_measured && !predicate->excuse &&
            check_holds_predicate(check, predicate))
            doubts_add(problems, DOUBT_UNMEASURED, predicate->file->path,
                       predicate->source->span.start.line,
                       "too many paths to measure %s; raise path_limit in " CONFIG_FILE_NAME,
                       criteria[check->criterion].label);
    }
}

static const struct {
    const char *title;
    const char *mend;
} wordings[DOUBT_COUNT] = {
    [DOUBT_NO_DATA] = {"No data",
                       "build and test with, for example, 'logicov run -- make clean test'"},
    [DOUBT_STALE] = {"Stale, and left out", "build and test again under 'logicov run'"},
    [DOUBT_FAILED_RUN] = {"Failed runs", "make the command succeed under 'logicov run'"},
    [DOUBT_LOST_HITS] = {"Lost hits", "mend the cause and test again under 'logicov run'"},
    [DOUBT_UNMEASURED] = {"Unmeasured", "measure that code, exclude it or excuse it"},
    [DOUBT_NOT_BUILT] = {"Not built",
                         "build that code under 'logicov run', exclude it or excuse it"},
    [DOUBT_STRICT] = {"Not strict", "mend or excuse each of these"},
    [DOUBT_OVERRULED] = {"Overruled proofs",
                         "look for a data race or undefined behaviour, or use --no-infeasible"},
};

const char *doubt_title(Doubt doubt)
{
    return wordings[doubt].title;
}

const char *doubt_mend(Doubt doubt)
{
    return wordings[doubt].mend;
}
