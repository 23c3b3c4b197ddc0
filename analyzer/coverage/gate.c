#include "coverage/gate.h"

#include "base/error.h"
#include "config/glob.h"
#include "coverage/doubts.h"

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

static void add_check(Verdict *verdict, const Result *result, GateCheck check)
{
    for (guint i = 0; i < result->files->len; i++) {
        const ResultFile *file = result_file(result, i);
        if (!check.path || glob_matches(check.path, file->path))
            tally_add(&check.tally, &file->coverage.of[check.criterion]);
    }
    check.shortfall = tally_shortfall(&check.tally, check.limit.numerator, check.limit.denominator);
    doubts_add_too_wide(verdict->problems, result, &check);
    g_array_append_val(verdict->checks, check);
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
    if (!check_has_subject(gate, verdict, result, error)) {
        verdict_free(verdict);
        return NULL;
    }
    for (guint i = 0; i < gate->thresholds->len; i++) {
        const Threshold *threshold = &g_array_index(gate->thresholds, Threshold, i);
        add_check(verdict, result,
                  (GateCheck){.criterion = threshold->criterion,
                              .path = threshold->path,
                              .limit = threshold->least});
    }
    verdict->passed = decide(gate, verdict);
    return verdict;
}
