#include "coverage/gate.h"

#include "base/error.h"
#include "config/glob.h"
#include "coverage/doubts.h"
#include "coverage/shortest_way.h"

static void step_clear(GateStep *step)
{
    g_free(step->vector);
}

static Verdict *verdict_new(const Result *result)
{
    Verdict *verdict = g_new0(Verdict, 1);
    verdict->checks = g_array_new(FALSE, FALSE, sizeof(GateCheck));
    verdict->problems = doubts_find(result);
    verdict->drops = g_array_new(FALSE, FALSE, sizeof(GateDrop));
    verdict->steps = g_array_new(FALSE, FALSE, sizeof(GateStep));
    g_array_set_clear_func(verdict->steps, (GDestroyNotify)step_clear);
    return verdict;
}

void verdict_free(Verdict *verdict)
{
    if (!verdict)
        return;
    g_array_unref(verdict->checks);
    g_array_unref(verdict->problems);
    g_array_unref(verdict->drops);
    g_array_unref(verdict->steps);
    g_free(verdict);
}

static void add_check(Verdict *verdict, GateCheck check)
{
    const Result *result = check.result;
    for (guint i = 0; i < result->files->len; i++) {
        const ResultFile *file = result_file(result, i);
        if (!check.path || glob_matches(check.path, file->path))
            tally_add(&check.tally, &file->coverage.of[check.criterion]);
    }
    if (check.limit.denominator)
        check.shortfall =
            tally_shortfall(&check.tally, check.limit.numerator, check.limit.denominator);
    doubts_add_too_wide(verdict->problems, result, &check);
    g_array_append_val(verdict->checks, check);
}

static bool judges_file(const Result *result, const char *glob)
{
    for (guint i = 0; i < result->files->len; i++) {
        if (glob_matches(glob, result_file(result, i)->path))
            return true;
    }
    return false;
}

static bool add_thresholds(const Gate *gate, Verdict *verdict, const Result *result, GError **error)
{
    /* Only then is a path with no file a mistake. */
    bool sees_all = gate->selection->places->len == 0 && !gate->selection->excludes[0] &&
                    result->units->len && result->store->stale->len == 0;
    for (guint i = 0; i < gate->thresholds->len; i++) {
        const Threshold *threshold = &g_array_index(gate->thresholds, Threshold, i);
        if (!threshold->path || judges_file(result, threshold->path))
            add_check(verdict, (GateCheck){.result = result,
                                           .criterion = threshold->criterion,
                                           .path = threshold->path,
                                           .limit = threshold->least});
        else if (sees_all)
            return error_set(error,
                             CONFIG_FILE_NAME
                             ":%u: the threshold's path '%s' matches no file that is judged",
                             threshold->line, threshold->path);
    }
    return verdict->checks->len || gate->baseline || verdict->problems->len ||
           error_set(error, "no threshold in " CONFIG_FILE_NAME
                            " is for these paths; give one, as in --cacc 90");
}

static void add_drops(Verdict *verdict, const Gate *gate, Criterion criterion)
{
    for (guint i = 0; i < gate->whole->files->len; i++) {
        const ResultFile *file = result_file(gate->whole, i);
        g_autofree char *path = g_utf8_make_valid(file->path, -1);
        const Coverage *before = g_hash_table_lookup(gate->baseline->files, path);
        GateDrop drop = {file->path, criterion, {0}, file->coverage.of[criterion]};
        if (before)
            drop.before = before->of[criterion];
        /* A file that is new is held to the baseline's total. */
        const Tally *limit =
            drop.before.total ? &drop.before : &gate->baseline->summary.of[criterion];
        if (tally_shortfall(&drop.now, limit->met, limit->total))
            g_array_append_val(verdict->drops, drop);
    }
}

static void add_baseline(const Gate *gate, Verdict *verdict)
{
    for (Criterion criterion = 0; criterion < CRITERION_COUNT; criterion++) {
        const Tally *before = &gate->baseline->summary.of[criterion];
        if (!(gate->compared & 1U << criterion))
            continue;
        add_check(verdict, (GateCheck){.result = gate->whole,
                                       .criterion = criterion,
                                       .is_baseline = true,
                                       .limit = {before->met, before->total}});
        if (g_array_index(verdict->checks, GateCheck, verdict->checks->len - 1).shortfall)
            add_drops(verdict, gate, criterion);
    }
}

static bool check_has_subject(const Gate *gate, const Verdict *verdict, const Result *result,
                              GError **error)
{
    for (guint i = 0; i < verdict->problems->len; i++) {
        const GateProblem *problem = &g_array_index(verdict->problems, GateProblem, i);
        if (problem->doubt == DOUBT_NO_DATA)
            return gate->allowed & 1U << DOUBT_NO_DATA ||
                   error_set(error, "no coverage data: %s; %s", problem->message,
                             doubt_mend(DOUBT_NO_DATA));
    }
    if (result->files->len || result->unmeasured->len || result->store->stale->len)
        return true;
    return error_set(error, "nothing to judge: all the measured code is excluded, or in folders "
                            "such as tests and vendor; name the paths to judge");
}

static bool decide(const Gate *gate, Verdict *verdict)
{
    bool passed = true;
    for (guint i = 0; i < verdict->problems->len; i++) {
        GateProblem *problem = &g_array_index(verdict->problems, GateProblem, i);
        problem->allowed = gate->allowed & 1U << problem->doubt;
        passed = passed && problem->allowed;
    }
    for (guint i = 0; i < verdict->checks->len; i++)
        passed = passed && g_array_index(verdict->checks, GateCheck, i).shortfall == 0;
    return passed;
}

Verdict *gate_judge(const Gate *gate, const Result *result, GError **error)
{
    Verdict *verdict = verdict_new(result);
    if (!check_has_subject(gate, verdict, result, error) ||
        !add_thresholds(gate, verdict, result, error)) {
        verdict_free(verdict);
        return NULL;
    }
    if (gate->baseline)
        add_baseline(gate, verdict);
    verdict->passed = decide(gate, verdict);
    shortest_way_find(verdict);
    return verdict;
}
