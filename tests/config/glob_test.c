#include "config/glob.h"
#include "support/test.h"

static const struct {
    const char *glob;
    const char *path;
    bool matches;
} cases[] = {
    {"*.c", "src/deep/a.c", true},      {"gen", "src/gen/a.c", true},
    {"gen/", "src/gen/a.c", true},      {"gen", "src/general.c", false},
    {"/gen", "src/gen/a.c", false},     {"./gen", "gen/a.c", true},
    {"./gen", "src/gen/a.c", false},    {"src/*.c", "src/a.c", true},
    {"src/*.c", "src/deep/a.c", false}, {"src/*.c", "lib/src/a.c", false},
    {"src/*", "src/deep/a.c", true},    {"src/**", "src/deep/a.c", true},
    {"src/**/a.c", "src/a.c", true},    {"src/**/x/a.c", "src/x/x/a.c", true},
    {"**/x/*.h", "src/x/a.c", false},   {"l[a-c]?i.c", "lapi.c", true},
    {"src/a.c/more", "src/a.c", false}, {"*.c", "caf\xe9.c", true},
};

START_TEST(globs_read_as_in_gitignore)
{
    ck_assert_int_eq(glob_matches(cases[_i].glob, cases[_i].path), cases[_i].matches);
}
END_TEST

START_TEST(a_wildcard_names_nothing)
{
    ck_assert(glob_names("src/vendor/**", "vendor"));
    ck_assert(glob_names("fuzz*", "fuzzers"));
    ck_assert(!glob_names("src/*", "vendor"));
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests;
    Suite *suite = test_suite_new("glob", &tests);
    tcase_add_loop_test(tests, globs_read_as_in_gitignore, 0, G_N_ELEMENTS(cases));
    tcase_add_test(tests, a_wildcard_names_nothing);
    return suite;
}
