#include "support/measured.h"
#include "support/test.h"

#define RULES "test: p\n\t./p 1 0\np: both.o main.o\n\t$(CC) $^ -o $@\nclean:\n\trm -f p *.o\n"

/* Runs the command that the last message ended with. */
static void follow_advice(Scratch *scratch, const char *cause)
{
    ck_assert_msg(strstr(scratch->err, cause), "%s", scratch->err);
    const char *start = strstr(scratch->err, "Run:\n");
    ck_assert_ptr_nonnull(start);
    g_autofree char *command = g_strdup(start + strlen("Run:\n"));
    scratch_ok(scratch, "%s", command);
}

START_TEST(measures_recursive_make_that_ignores_cc)
{
    Scratch *scratch = measured_new();
    scratch_write(scratch, "Makefile",
                  "test:\n\t$(MAKE) -C sub\n\tgcc main.c sub/both.o\n"
                  "\tcd sub && ../a.out 1 1\n");
    scratch_write(scratch, "sub/Makefile", "both.o:\n\tclang-19 -c both.c\n");
    scratch_ok(scratch, "rmdir .logicov; mv both.c sub; logicov run -- make -j2");
    ck_assert_ptr_nonnull(strstr(scratch->out, "sub/both.c"));
    ck_assert_ptr_nonnull(strstr(scratch->err, "stay instrumented"));
    ck_assert_str_eq(measured_vectors(scratch, "sub/both.c"), "TT");
    scratch_free(scratch);
}
END_TEST

START_TEST(forgets_unless_appending_and_returns_the_status)
{
    Scratch *scratch = measured_new();
    scratch_ok(scratch, "logicov cc gcc both.c main.c && ./a.out 0 0 && logicov run ./a.out 1 0");
    ck_assert_str_eq(measured_vectors(scratch, "both.c"), "TF");
    ck_assert_int_eq(scratch_run(scratch, "logicov run --append -- sh -c './a.out 1 1; exit 7'"),
                     7);
    ck_assert_int_eq(scratch_run(scratch, "logicov run -- no-such-program"), 2);
    ck_assert_str_eq(measured_vectors(scratch, "both.c"), "TF TT");
    ck_assert_int_ne(scratch_run(scratch, "logicov gate --cacc 0"), 0);
    scratch_ok(scratch, "logicov run -- sh -c './a.out 1 1 && logicov gate --cacc 0'");
    scratch_free(scratch);
}
END_TEST

START_TEST(a_killed_run_stays_unfinished)
{
    Scratch *scratch = measured_new();
    scratch_run(scratch, "logicov run -- sh -c 'kill -KILL $PPID'");
    Store *store = measured_store(scratch, STORE_TOTALS);
    ck_assert_uint_eq(store->runs->len, 1);
    ck_assert(!g_array_index(store->runs, StoredRun, 0).finished);
    store_free(store);
    scratch_free(scratch);
}
END_TEST

/* It says that it has started, and calls both(0, 0) once the file `go` is there. */
static Scratch *waiting_project(void)
{
    Scratch *scratch = measured_new();
    scratch_write(scratch, "wait.c",
                  "#include <stdio.h>\n#include <unistd.h>\nint both(int, int);\n"
                  "int main(void) { both(1, 0); fclose(fopen(\"started\", \"w\"));\n"
                  "while (access(\"go\", F_OK)) usleep(1000);\nreturn both(0, 0); }\n");
    scratch_ok(scratch, "logicov cc gcc -c both.c && logicov cc gcc both.o wait.c -o wait && "
                        "logicov cc gcc both.o main.c");
    return scratch;
}

#define UNTIL_STARTED "until [ -e started ]; do sleep 0.01; done; "

START_TEST(a_second_run_joins_one_that_goes_on)
{
    Scratch *scratch = waiting_project();
    scratch_ok(scratch, "logicov run ./wait & " UNTIL_STARTED "logicov run ./a.out 1 1; "
                        "logicov gate --cacc 0; touch go; wait");
    ck_assert_ptr_nonnull(strstr(scratch->err, "this one adds to it"));
    ck_assert_ptr_nonnull(strstr(scratch->out, "'./wait' is still running"));
    ck_assert_str_eq(measured_vectors(scratch, "both.c"), "F- TF TT");
    scratch_ok(scratch, "logicov gate both.c --cacc 100");
    scratch_free(scratch);
}
END_TEST

START_TEST(a_program_from_before_the_run_records_into_it)
{
    Scratch *scratch = waiting_project();
    scratch_ok(scratch, "./wait & " UNTIL_STARTED "logicov run ./a.out 1 1; touch go; wait");
    ck_assert_str_eq(measured_vectors(scratch, "both.c"), "F- TT");
    scratch_free(scratch);
}
END_TEST

START_TEST(advice_mends_objects_that_were_up_to_date)
{
    Scratch *scratch = measured_new();
    scratch_write(scratch, "Makefile", RULES);
    scratch_ok(scratch, "make p && logicov run -- make test");
    follow_advice(scratch, "up to date");
    ck_assert_str_eq(measured_vectors(scratch, "both.c"), "TF");
    scratch_free(scratch);
}
END_TEST

START_TEST(advice_mends_a_makefile_with_an_absolute_compiler)
{
    Scratch *scratch = measured_new();
    scratch_write(scratch, "Makefile", "CC = /usr/bin/gcc\n" RULES);
    scratch_ok(scratch, "logicov run -- make test");
    follow_advice(scratch, "by its path");
    ck_assert_str_eq(measured_vectors(scratch, "both.c"), "TF");
    scratch_ok(scratch, "make clean; rm -r .logicov/units; logicov run make test CC=/usr/bin/gcc");
    ck_assert_str_eq(measured_vectors(scratch, "both.c"), "TF");
    scratch_free(scratch);
}
END_TEST

static Scratch *cmake_project(void)
{
    Scratch *scratch = measured_new();
    scratch_write(scratch, "CMakeLists.txt",
                  "cmake_minimum_required(VERSION 3.20)\nproject(p C)\nenable_testing()\n"
                  "include(CheckCSourceRuns)\n"
                  "check_c_source_runs(\"int main(int c, char **v) { return c && !v; }\" WORKS)\n"
                  "add_executable(p both.c main.c)\nadd_test(NAME t COMMAND p 1 ${WORKS})\n");
    return scratch;
}

START_TEST(cmake_tree_is_measured_and_then_builds_without_logicov)
{
    Scratch *scratch = cmake_project();
    scratch_ok(scratch,
               "rmdir .logicov; mkdir b; cd b; logicov run -- sh -c 'cmake .. && make all test'");
    ck_assert_str_eq(measured_vectors(scratch, "both.c"), "TT");
    scratch_ok(scratch, "test $(ls .logicov/units | wc -l) = 2 && rm -r .logicov && touch main.c "
                        "&& cmake --build b && touch both.c && cmake --build b && ! nm b/p | grep "
                        "logicov && ! test -e .logicov");
    scratch_free(scratch);
}
END_TEST

START_TEST(advice_mends_a_cmake_tree_that_was_configured_before)
{
    Scratch *scratch = cmake_project();
    scratch_ok(scratch, "cmake -B b && cmake --build b && logicov run -- %s",
               _i ? "sh -c 'cmake --build b && ctest --test-dir b'" : "ctest --test-dir b");
    follow_advice(scratch, "absolute path");
    ck_assert_str_eq(measured_vectors(scratch, "both.c"), "TT");
    scratch_free(scratch);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests;
    Suite *suite = test_suite_new("run", &tests);
    tcase_add_test(tests, measures_recursive_make_that_ignores_cc);
    tcase_add_test(tests, forgets_unless_appending_and_returns_the_status);
    tcase_add_test(tests, a_killed_run_stays_unfinished);
    tcase_add_test(tests, a_second_run_joins_one_that_goes_on);
    tcase_add_test(tests, a_program_from_before_the_run_records_into_it);
    tcase_add_test(tests, advice_mends_objects_that_were_up_to_date);
    tcase_add_test(tests, advice_mends_a_makefile_with_an_absolute_compiler);
    tcase_add_test(tests, cmake_tree_is_measured_and_then_builds_without_logicov);
    tcase_add_loop_test(tests, advice_mends_a_cmake_tree_that_was_configured_before, 0, 2);
    return suite;
}
