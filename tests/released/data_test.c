/* v1/ holds a project with the data and the baseline that logicov 0.1.0 wrote for it. */
#include "support/expect.h"
#include "support/repository.h"
#include "support/test.h"

static Scratch *scratch;

static void set_up(void)
{
    scratch = scratch_new();
    scratch_ok(scratch,
               "cp -r '" LOGICOV_SOURCE_DIR "/tests/released/v1/.' . && mv data/* .logicov");
}

static void tear_down(void)
{
    scratch_free(scratch);
}

START_TEST(notes_hits_runs_and_configuration_open_whole)
{
    expect(scratch, "logicov gate", 0, "no guests yet*CACC 66.6% (4 of 6, 2 excused) reaches 50%");
    scratch_ok(scratch, "logicov merge . -o copy && rm -r .logicov && logicov merge copy");
    expect(scratch, "logicov report --format json", 0,
           "\"observed\":[\"F--\",\"TT-\"],\"observed_by\":{\"F--\":{\"count\":1,\"tests\":["
           "\"first\"]*"
           "\"runs\":[{\"command\":\"sh -c 'gcc src/door.c -o door && ./door'\"");
}
END_TEST

START_TEST(a_baseline_holds_a_new_build)
{
    expect(scratch, "logicov gate --baseline baseline.json", 0,
           "keeps what the baseline met (4 req");
    scratch_ok(scratch,
               "sed -i '/admit(0/d' src/door.c && logicov run -- sh -c 'cc src/door.c && ./a.out'");
    expect(scratch, "logicov gate --baseline baseline.json", 1,
           "src/door.c:3:12: CACC: paid false");
}
END_TEST

START_TEST(notes_without_branches_pass_no_change_under_a_condition)
{
    scratch_ok(scratch, "cp src/door.c .logicov/now && sed -i 's/>= 18/> 17/' src/door.c");
    repository_init(scratch);
    expect(scratch, "cp .logicov/now src/door.c; logicov gate --diff HEAD", 1,
           "Judged 1 *src/door.c:9: is_adult: *build again");
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests;
    Suite *suite = test_suite_new("released data", &tests);
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, notes_hits_runs_and_configuration_open_whole);
    tcase_add_test(tests, a_baseline_holds_a_new_build);
    tcase_add_test(tests, notes_without_branches_pass_no_change_under_a_condition);
    return suite;
}
