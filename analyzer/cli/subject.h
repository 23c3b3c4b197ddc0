/* What analyze, report and gate share: the project, and the part of it that the options choose. */
#pragma once

#include "cli/output.h"
#include "coverage/assemble.h"

// clang-format off
#define OPTIONS_SELECTION \
    OPTION_NO_INFEASIBLE, \
    {.name = "function", .value = "NAME", .repeats = true, .help = "only this function; may be repeated"}, \
    {.name = "exclude", .value = "GLOB", .repeats = true, .help = "leave these paths out; may be repeated"}
#define OPTION_DIFF \
    {.name = "diff", .value = "REV", \
     .help = "only the predicates that changed since the merge base with REV"}
#define OPTION_ALL {.name = "all", .help = "cut no table or list short"}
#define OPTIONS_DETAIL \
    {.name = "by", .value = "WHAT", .choices = group_by_name_at, .help = "the rows of the table"}, \
    {.name = "gaps", .help = "list the tests to add, however many they are"}, \
    {.name = "details", .help = "show every predicate in full"}, \
    OPTION_ALL
// clang-format on

typedef struct {
    Project *project;
    Config *config;
    Selection *selection;
    /* NULL until subject_load_store. */
    Store *store;
    bool uses_solver;
    /* NULL without --diff. */
    Changes *changes;
} Subject;

/* `paths` end with NULL. Clear the subject even if this fails. */
bool subject_open(Subject *subject, const Arguments *arguments, const char *const *paths,
                  GError **error);
void subject_clear(Subject *subject);

/* Loads the data, and what --diff asks for. */
bool subject_load_store(Subject *subject, const Arguments *arguments, StoreDetail detail,
                        GError **error);

/* What to assemble a result from, apart from a survey's units. */
Assembly subject_assembly(const Subject *subject, Criterion criterion);

/* How much the text shows: the closer the user pointed, the more. */
ReportOptions subject_report_options(const Subject *subject, const Arguments *arguments);
