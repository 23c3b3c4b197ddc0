/* The table of output formats. Each is written from a Result, in a file of its own. */
#pragma once

#include "coverage/result/groups.h"
#include "coverage/result/verdict.h"

#include <cJSON.h>
#include <stdio.h>

typedef enum {
    /* The table alone. */
    DETAIL_NONE,
    /* The gaps too, if they are few. */
    DETAIL_SUMMARY,
    /* Every predicate that needs tests. */
    DETAIL_GAPS,
    /* Every predicate, with what was seen. */
    DETAIL_FULL,
} Detail;

typedef struct {
    /* The gate's verdict, or NULL for other commands. */
    const Verdict *verdict;

    /* For text. */
    bool color;
    Detail detail;

    /* For text and Markdown: cut no list short, and what the table's rows are. */
    bool all;
    GroupBy by;

    /* What `expr` adds: text to follow the rest, and members for its predicate. May be NULL. */
    const char *extra_text;
    const cJSON *extra_json;
} ReportOptions;

/* The caller checks `out` for errors. */
typedef void FormatWriter(const Result *result, const ReportOptions *options, FILE *out);

typedef struct {
    const char *name;
    /* The endings of --output that choose it, each followed by a space. */
    const char *endings;
    FormatWriter *write;
    /* It shows which named tests ran what, so the store must load them. */
    bool names_tests;
    /* It is about places in files, so it cannot show a formula. */
    bool needs_files;
    /* It has no way to say that code is unmeasured or that data is in doubt. */
    bool hides_problems;
    /* The file's name where --output is a folder, or NULL if that is an error. */
    const char *name_in_folder;
} Format;

/* Returns NULL for an unknown name. */
const Format *format_find(const char *name);
/* Text, unless the path's longest known ending chooses another. */
const Format *format_for_path(const char *path);
const char *format_name_at(size_t index);

/* Returns the gate's problems (GateProblem), or else the result's. The caller frees the array. */
GArray *format_problems(const Result *result, const ReportOptions *options);
