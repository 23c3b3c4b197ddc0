/* What the tests of `logicov partition` share. None of it uses the product's code. */
#pragma once

#include "support/project.h"
#include "support/test.h"

#include <stdbool.h>
#include <string.h>

#define SAMPLES LOGICOV_SOURCE_DIR "/samples/partition"

static inline Scratch *samples_scratch(void)
{
    Scratch *scratch = scratch_new();
    scratch_ok(scratch, "cp -r '%s'/* .", SAMPLES);
    return scratch;
}

/* Runs partition with JSON for its format, and returns what a jq filter makes of that. */
static inline const char *ask(Scratch *scratch, const char *arguments, const char *filter)
{
    scratch_write(scratch, "filter.jq", filter);
    scratch_ok(scratch,
               "logicov partition --format json -o out.json %s && jq -cf filter.jq out.json",
               arguments);
    return g_strchomp(scratch->out);
}

#define assert_answer(scratch, arguments, filter, expected)                                        \
    do {                                                                                           \
        const char *answer = ask(scratch, arguments, filter);                                      \
        ck_assert_msg(strcmp(answer, expected) == 0, "%s: %s, not %s", filter, answer, expected);  \
    } while (0)

#define assert_refused(scratch, arguments, message)                                                \
    do {                                                                                           \
        ck_assert_int_eq(scratch_run(scratch, "logicov partition %s", arguments), 2);              \
        ck_assert_msg(strstr((scratch)->err, message), "'%s' lacks '%s'", (scratch)->err,          \
                      message);                                                                    \
        ck_assert_str_eq((scratch)->out, "");                                                      \
    } while (0)
