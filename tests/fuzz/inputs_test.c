/* Replays inputs/PARSER/accepted-* and refused-*: the fuzzer's seeds, and what it has found. */
#include <glob.h>
#include <unistd.h>

#include "support/fuzz_targets.h"
#include "support/project.h"
#include "support/test.h"

static glob_t inputs;

START_TEST(input_gets_the_verdict_in_its_name)
{
    const char *path = inputs.gl_pathv[_i];
    g_auto(GStrv) parts = g_strsplit(path, "/", 2);
    const FuzzTarget *target = fuzz_target_find(parts[0]);
    ck_assert_msg(target, "no parser is named %s", parts[0]);
    g_autofree char *bytes = NULL;
    size_t size;
    ck_assert(g_file_get_contents(path, &bytes, &size, NULL));

    g_autofree char *folder = g_get_current_dir();
    Scratch *scratch = scratch_new();
    ck_assert_int_eq(chdir(scratch->root), 0);
    const char *verdict = target->parse((const uint8_t *)bytes, size) ? "accepted" : "refused";
    ck_assert_msg(g_str_has_prefix(parts[1], verdict), "%s was %s", path, verdict);
    ck_assert_int_eq(chdir(folder), 0);
    scratch_free(scratch);
}
END_TEST

Suite *test_suite(void)
{
    g_assert(chdir(LOGICOV_SOURCE_DIR "/tests/fuzz/inputs") == 0);
    g_assert(glob("*/*", 0, NULL, &inputs) == 0);
    TCase *tests;
    Suite *suite = test_suite_new("fuzz inputs", &tests);
    tcase_add_loop_test(tests, input_gets_the_verdict_in_its_name, 0, (int)inputs.gl_pathc);
    return suite;
}
