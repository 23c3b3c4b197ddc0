#include "coverage/gate.h"

#include "base/error.h"
#include "cli/subject.h"

static bool read_thresholds(Gate *gate, const Arguments *arguments, GError **error)
{
    for (Criterion criterion = 0; criterion < CRITERION_COUNT; criterion++) {
        const char *text = arguments_value(arguments, criteria[criterion].name, NULL);
        Threshold threshold = {.criterion = criterion};
        if (!text)
            continue;
        if (!percent_parse(text, &threshold.least, error)) {
            g_prefix_error(error, "--%s: ", criteria[criterion].name);
            return false;
        }
        g_array_append_val(gate->thresholds, threshold);
    }
    return gate->thresholds->len ||
           error_set(error, "the gate needs a threshold, as in 'logicov gate --cacc 90'");
}

static unsigned read_allowed(const Arguments *arguments)
{
    unsigned allowed = 0;
    for (const char *const *name = arguments_list(arguments, "allow"); *name; name++) {
        Doubt doubt;
        if (doubt_from_name(*name, &doubt))
            allowed |= 1U << doubt;
    }
    return allowed;
}

/* The criterion that a report of the gate lists tests for. */
static Criterion main_criterion(const Gate *gate)
{
    Criterion chosen = CRITERION_CACC;
    for (guint i = 0; i < gate->thresholds->len; i++) {
        chosen = g_array_index(gate->thresholds, Threshold, i).criterion;
        if (chosen == CRITERION_CACC)
            break;
    }
    return chosen;
}

static int judge(const Gate *gate, const Subject *subject, const Arguments *arguments)
{
    GError *error = NULL;
    Assembly assembly = subject_assembly(subject, main_criterion(gate));
    Result *result = result_assemble(&assembly, &error);
    Verdict *verdict = result ? gate_judge(gate, result, &error) : NULL;
    ReportOptions options = subject_report_options(subject, arguments);
    options.verdict = verdict;
    int status = verdict ? output_write(arguments, result, &options) : cli_fail_with(error);
    if (status == STATUS_OK && !verdict->passed)
        status = STATUS_FAILED;
    verdict_free(verdict);
    result_free(result);
    return status;
}

static int run_gate(const Arguments *arguments)
{
    g_autoptr(GArray) thresholds = g_array_new(FALSE, FALSE, sizeof(Threshold));
    Gate gate = {.thresholds = thresholds, .allowed = read_allowed(arguments)};
    Subject subject;
    GError *error = NULL;
    bool ready = subject_open(&subject, arguments, (const char *const *)arguments->operands, &error) &&
                 read_thresholds(&gate, arguments, &error) &&
                 subject_load_store(&subject, arguments, &error);
    int status = ready ? judge(&gate, &subject, arguments) : cli_fail_with(error);
    subject_clear(&subject);
    return status;
}

static const Option options[] = {
    {.name = "pc", .value = "PERCENT", .help = "the least predicate coverage"},
    {.name = "cc", .value = "PERCENT", .help = "the least clause coverage"},
    {.name = "coc", .value = "PERCENT", .help = "the least combinatorial coverage"},
    {.name = "gacc", .value = "PERCENT", .help = "the least general active clause coverage"},
    {.name = "cacc", .value = "PERCENT", .help = "the least correlated active clause coverage (masking MC/DC)"},
    {.name = "racc", .value = "PERCENT", .help = "the least restricted active clause coverage (unique-cause MC/DC)"},
    {.name = "allow", .value = "WHAT", .choices = doubt_name_at, .repeats = true, .help = "pass in spite of this; may be repeated"},
    OPTIONS_SELECTION,
    OPTION_ALL,
    OPTION_FORMAT,
    OPTION_OUTPUT,
    {0},
};

const Command gate_command = {
    .name = "gate",
    .summary = "fail unless coverage reaches a threshold",
    .usage = "[PATH...] --cacc PERCENT [OPTIONS]",
    .description = "Ends with status 1 unless coverage reaches every threshold. Stale data, a\n"
                   "failed run, lost hits and unmeasured code fail it too, and with no data the\n"
                   "status is 2.",
    .example = "logicov gate --cacc 90\n"
               "logicov gate src --cacc 100 --racc 80",
    .options = options,
    .run = run_gate,
};
