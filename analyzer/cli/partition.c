#include "base/error.h"
#include "cli/destination.h"
#include "cli/output.h"
#include "coverage/selection.h"
#include "partition/read/existing.h"
#include "partition/read/read.h"
#include "partition/write/write.h"

#include <glib/gstdio.h>
#include <string.h>

enum { USUAL_STRENGTH = 3 };

typedef struct {
    const char *name;
    const char *ending;
    void (*write)(const Design *design, const DesignOptions *options, FILE *out);
} DesignFormat;

static const DesignFormat formats[] = {
    {"text", ".txt", design_write_text},
    {"markdown", ".md", design_write_markdown},
    {"csv", ".csv", design_write_csv},
    {"json", ".json", design_write_json},
};

static const char *design_format_name_at(size_t index)
{
    return index < G_N_ELEMENTS(formats) ? formats[index].name : NULL;
}

static const char *strategy_name_at(size_t index)
{
    return strategy_at(index) ? strategy_at(index)->name : NULL;
}

static const Option options[] = {
    {.name = "strategy",
     .value = "NAME",
     .choices = strategy_name_at,
     .help = "how to combine blocks (default plan)"},
    {.name = "strength", .letter = 't', .value = "N", .help = "for t-wise: 1 to 6 (default 3)"},
    {.name = "tests",
     .value = "FILE.csv",
     .help = "score these tests, and list only what they lack"},
    {.name = "explain", .help = "in CSV, add each test's set, expectation and purpose"},
    {.name = "format",
     .value = "NAME",
     .choices = design_format_name_at,
     .help = "how to write it (default: by the ending of --output, else text)"},
    OPTION_OUTPUT,
    {0},
};

typedef struct {
    const Arguments *arguments;
    const char *output;
    const DesignFormat *format;
    const Strategy *strategy;
    uint32_t strength;
    const Design *design;
} Request;

static const DesignFormat *choose_format(const Arguments *arguments, const char *output)
{
    const char *name = arguments_value(arguments, "format", NULL);
    for (const DesignFormat *format = formats; format < formats + G_N_ELEMENTS(formats); format++)
        if (name ? strcmp(name, format->name) == 0 : g_str_has_suffix(output, format->ending))
            return format;
    return formats;
}

static bool choose_strategy(Request *request, GError **error)
{
    const char *strength = arguments_value(request->arguments, "strength", NULL);
    const char *name =
        arguments_value(request->arguments, "strategy", strength ? "t-wise" : "plan");
    for (size_t i = 0; strategy_at(i); i++)
        if (strcmp(strategy_at(i)->name, name) == 0)
            request->strategy = strategy_at(i);
    if (strcmp(name, "t-wise") != 0)
        return !strength ||
               error_set(error, "--strength goes with --strategy t-wise, not %s", name);
    guint64 number = USUAL_STRENGTH;
    if (strength && !g_ascii_string_to_unsigned(strength, 10, 1, SHAPE_MAX_STRENGTH, &number, NULL))
        return error_set(error, "--strength takes a number from 1 to %d, not '%s'",
                         SHAPE_MAX_STRENGTH, strength);
    request->strength = (uint32_t)number;
    return true;
}

static bool is_same_file(const char *one, const char *other)
{
    GStatBuf first;
    GStatBuf second;
    return one && g_stat(one, &first) == 0 && g_stat(other, &second) == 0 &&
           S_ISREG(first.st_mode) && first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static bool check_output(const Request *request, GError **error)
{
    const Arguments *arguments = request->arguments;
    if (is_same_file(arguments->operands[0], request->output) ||
        is_same_file(arguments_value(arguments, "tests", NULL), request->output))
        return error_set(error, "--output would replace %s, which is read; name another file",
                         request->output);
    return !path_is_c(request->output) ||
           error_set(error, "--output names where the tests go, and %s is a source",
                     request->output);
}

static bool emit(const void *data, FILE *out, GError **error)
{
    (void)error;
    const Request *request = data;
    DesignOptions chosen = {destination_has_color(request->output),
                            arguments_has(request->arguments, "explain")};
    request->format->write(request->design, &chosen, out);
    return true;
}

/* CSV has no place for these. */
static void note_omissions(const Design *design)
{
    for (guint i = 0; i < design->unknown.texts->len; i++)
        cli_note("neither found nor proved infeasible: %s",
                 (const char *)design->unknown.texts->pdata[i]);
}

static bool design_and_write(Request *request, const YamlNode *root, GError **error)
{
    g_autoptr(Space) space = space_read(root, error);
    if (!space)
        return false;
    const char *tests = arguments_value(request->arguments, "tests", NULL);
    g_autoptr(GArray) existing = tests ? existing_read(space, tests, error) : NULL;
    if (tests && !existing)
        return false;
    g_autoptr(Design) design =
        design_new(space, request->strategy, request->strength, existing, error);
    request->design = design;
    if (design && design->unknown.count > 0 && !solver_load(error))
        return false;
    if (design && request->format->write == design_write_csv)
        note_omissions(design);
    return design && destination_write(request->output, emit, request, error);
}

static int run(const Arguments *arguments)
{
    const char *path = arguments->operands[0];
    if (!path || arguments->operands[1])
        return cli_fail("partition takes one model, as in: logicov partition model.yaml");
    Request request = {arguments, .output = arguments_value(arguments, "output", "-")};
    request.format = choose_format(arguments, request.output);
    GError *error = NULL;
    if (!choose_strategy(&request, &error) || !check_output(&request, &error))
        return cli_fail_with(error);
    YamlNode *root = yaml_tree_load(path, path, &error);
    bool is_done = root && design_and_write(&request, root, &error);
    yaml_tree_free(root);
    return is_done ? STATUS_OK : cli_fail_with(error);
}

const Command partition_command = {
    .name = "partition",
    .summary = "design tests from classes, boundaries and combinations of inputs",
    .usage = "MODEL.yaml [OPTIONS]",
    .description = "Splits each input's values into blocks, checks that those neither overlap nor\n"
                   "leave gaps, and lists tests. The plan has positive tests that cover each pair\n"
                   "of blocks, boundary tests, and negative tests with one invalid value each.\n"
                   "\n"
                   "  inputs:\n"
                   "    os:   {values: [linux, mac, rtos]}\n"
                   "    age:  {type: int, valid: 13..120}\n"
                   "    name: {type: string, length: 1..255, chars: \"A-Za-z0-9._-\"}\n"
                   "  constraints:\n"
                   "    - \"os == rtos -> age >= 18\"",
    .example = "logicov partition model.yaml\n"
               "logicov partition model.yaml --strategy pairwise -o tests.csv\n"
               "logicov partition model.yaml --tests ours.csv",
    .options = options,
    .syntax = SYNTAX_OPERANDS_AND_REST,
    .run = run,
};
