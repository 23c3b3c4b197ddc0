#include "cli/subject.h"

#include <string.h>

bool subject_open(Subject *subject, const Arguments *arguments, const char *const *paths,
                  GError **error)
{
    *subject = (Subject){.project = project_find(NULL),
                         .uses_solver = !arguments_has(arguments, "no-infeasible")};
    subject->project->skips_meaning = !subject->uses_solver;
    subject->config = config_load(subject->project, error);
    if (subject->config)
        subject->selection = selection_new(subject->project, subject->config, paths,
                                           arguments_list(arguments, "function"),
                                           arguments_list(arguments, "exclude"), error);
    return subject->selection != NULL;
}

void subject_clear(Subject *subject)
{
    changes_free(subject->changes);
    g_clear_pointer(&subject->store, store_free);
    selection_free(subject->selection);
    config_free(subject->config);
    project_free(subject->project);
}

bool subject_load_store(Subject *subject, const Arguments *arguments, StoreDetail detail,
                        GError **error)
{
    subject->store = store_load(subject->project, detail, error);
    const char *revision = arguments_value(arguments, "diff", NULL);
    if (!subject->store || !revision)
        return subject->store != NULL;
    subject->changes = changes_find(subject->selection, subject->store, revision, error);
    if (!subject->changes)
        g_prefix_error(error, "--diff: ");
    return subject->changes != NULL;
}

Assembly subject_assembly(const Subject *subject, Criterion criterion)
{
    return (Assembly){.selection = subject->selection,
                      .criterion = criterion,
                      .changes = subject->changes,
                      .store = subject->store,
                      .uses_solver = subject->uses_solver};
}

static Detail choose_detail(const Selection *selection, const Arguments *arguments)
{
    if (arguments_has(arguments, "details"))
        return DETAIL_FULL;
    if (arguments_has(arguments, "gaps"))
        return DETAIL_GAPS;
    if (arguments_has(arguments, "by"))
        return DETAIL_NONE;
    Detail detail = selection->functions[0] ? DETAIL_GAPS : DETAIL_SUMMARY;
    for (guint i = 0; i < selection->places->len; i++) {
        const Place *place = selection_place(selection, i);
        if (!place->is_folder)
            detail = MAX(detail, place->first_line ? DETAIL_FULL : DETAIL_GAPS);
    }
    return detail;
}

ReportOptions subject_report_options(const Subject *subject, const Arguments *arguments)
{
    ReportOptions options = {.detail = choose_detail(subject->selection, arguments),
                             .all = arguments_has(arguments, "all")};
    while (strcmp(group_by_name_at(options.by), arguments_value(arguments, "by", "file")) != 0)
        options.by++;
    return options;
}
