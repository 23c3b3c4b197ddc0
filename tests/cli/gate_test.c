#include "support/door.h"
#include "support/expect.h"
#include "support/test.h"

static Scratch *scratch;

static void set_up(void)
{
    scratch = door_new();
}

static void tear_down(void)
{
    scratch_free(scratch);
}

START_TEST(every_threshold_must_be_reached)
{
    door_measure(scratch, DOOR_GAP);
    expect(scratch, "logicov gate --cacc 87.5 --pc 100", 0, "The gate passes");
    expect(scratch, "logicov gate --cacc 87.501 --pc 100", 1,
           "ok    PC*FAIL  CACC 87.5% (7 of 8) is below 87.501% by 1 requirement*The gate fails");
    expect(scratch, "logicov gate --cacc 80 --coc 84", 1, "FAIL  CoC 83.3%");
    expect(scratch, "logicov gate --cacc 100 --function sign", 0, "Judged 1 predicate in 1 file");
    expect(scratch, "logicov gate --cacc 90 --format json", 1, "\"gate\": {\"passed\":false");
}
END_TEST

START_TEST(no_data_never_passes)
{
    expect(scratch, "logicov gate --cacc 0", 2, "no coverage data");
    expect(scratch, "logicov gate --cacc 0 --allow no-data", 0, "No data (allowed)");
    scratch_ok(scratch, "logicov cc cc -c src/door.c");
    expect(scratch, "logicov gate --cacc 0", 2, "no measured program has run");
    expect(scratch, "logicov report", 0, "CACC 0.0%*no measured program has run");
}
END_TEST

START_TEST(stale_data_never_passes)
{
    scratch_write(scratch, "src/other.c", "int other(void) { return 1; }\n");
    door_measure(scratch, DOOR_GAP);
    scratch_write(scratch, "src/other.c", "int other(int n) { return n ? 1 : 2; }\n");
    expect(scratch, "logicov gate --cacc 0", 1, "FAIL  Stale*src/other.c: it has changed");
    expect_absent(scratch, "Not built");
    expect(scratch, "logicov gate --cacc 0 --allow stale", 0, "passes");
    scratch_ok(scratch, "echo >>src/door.c");
    expect(scratch, "logicov gate --cacc 0", 1, "src/door.c: it has changed");
    expect(scratch, "logicov report", 2, "stale: src/door.c: it has changed");
}
END_TEST

START_TEST(a_failed_run_never_passes)
{
    door_measure(scratch, DOOR_GAP);
    scratch_run(scratch, "logicov run --append -- sh -c './door; exit 3'");
    expect(scratch, "logicov gate --cacc 0", 1, "ended with status 3");
    expect(scratch, "logicov gate --cacc 0 --allow failed-run", 0, "passes");
}
END_TEST

START_TEST(no_predicates_pass_and_no_files_do_not)
{
    scratch_write(scratch, "plain.c", "int main(void) { return 0; }\n");
    scratch_ok(scratch, "rm -r src && logicov cc cc plain.c && ./a.out");
    expect(scratch, "logicov gate --cacc 100", 0, "No predicates*passes");
    expect(scratch, "logicov gate --cacc 100 --exclude '*.c'", 2, "nothing to judge");
}
END_TEST

START_TEST(a_failure_lists_the_tests_to_add)
{
    door_measure(scratch, "000");
    expect(scratch, "logicov gate --cacc 60", 1,
           "The shortest way to pass is to add 1 test:\nsrc/door.c:3:9: paid true, ");
    expect(scratch, "logicov gate --cacc 100 --pc 100", 1, "add 3 tests:");
}
END_TEST

START_TEST(thresholds_can_be_set_for_paths)
{
    scratch_write(scratch, "src/rare.c", "int rare(int n) { return n ? 1 : 2; }\n");
    door_measure(scratch, DOOR_GAP);
    scratch_write(scratch, "logicov.yaml", "thresholds:\n- cacc: 75\n- {path: door.c, cacc: 85}\n");
    expect(scratch, "logicov gate", 1, "FAIL  CACC 70.0%*ok    door.c: CACC 87.5%");
    expect(scratch, "logicov gate --cacc 70", 0, "passes");
    expect(scratch, "logicov gate src/rare.c --cacc 0", 0, "passes");
    scratch_write(scratch, "logicov.yaml", "thresholds: {path: door.c, cacc: 90}\n");
    expect(scratch, "logicov gate --cacc 0", 1, "FAIL  door.c: *src/door.c:3:9: ");
    expect(scratch, "logicov gate src/rare.c", 2,
           "no threshold in logicov.yaml is for these paths");
    scratch_write(scratch, "logicov.yaml", "thresholds: {path: dor.c, cacc: 90}\n");
    expect(scratch, "logicov gate --cacc 0", 2, "logicov.yaml:1: *'dor.c' matches no file");
}
END_TEST

START_TEST(only_a_whole_report_is_a_baseline)
{
    door_measure(scratch, DOOR_GAP);
    expect(scratch, "logicov gate --baseline b", 2, "cannot read the baseline b: No such file");
    expect(scratch, "logicov report >b; logicov gate --baseline b", 2,
           "b:1: not a whole JSON report");
    expect(scratch, "logicov report --format json | head -n 13 >b; logicov gate --baseline b", 2,
           "not a whole");
    expect(scratch, "logicov analyze --format json >b; logicov gate --baseline b", 2,
           "holds no coverage");
    expect(scratch, "echo '{\"a\": 1}' >b; logicov gate --baseline b", 2, "lacks the 'schema'");
    expect(scratch, "echo '{\"schema\": 2}' >b; logicov gate --baseline b", 2, "a newer logicov");
}
END_TEST

START_TEST(headers_alone_do_not_pass_for_the_sources)
{
    scratch_ok(scratch, "mkdir -p lib tests && echo 'int f(int a);' >lib/f.h");
    scratch_write(scratch, "lib/f.c", "int f(int a) { return a > 1 && a < 5; }\n");
    scratch_write(scratch, "tests/f.c",
                  "#include \"../lib/f.h\"\nint main(void) { return f(0); }\n");
    scratch_ok(scratch, "cc -c lib/f.c && logicov run -- sh -c 'cc tests/f.c f.o && ./a.out'");
    expect(scratch, "logicov gate --cacc 100", 1, "FAIL  Not built*lib/f.c: no measured build");
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests;
    Suite *suite = test_suite_new("gate", &tests);
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, every_threshold_must_be_reached);
    tcase_add_test(tests, no_data_never_passes);
    tcase_add_test(tests, stale_data_never_passes);
    tcase_add_test(tests, a_failed_run_never_passes);
    tcase_add_test(tests, no_predicates_pass_and_no_files_do_not);
    tcase_add_test(tests, a_failure_lists_the_tests_to_add);
    tcase_add_test(tests, thresholds_can_be_set_for_paths);
    tcase_add_test(tests, only_a_whole_report_is_a_baseline);
    tcase_add_test(tests, headers_alone_do_not_pass_for_the_sources);
    return suite;
}
