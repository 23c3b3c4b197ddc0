#include "support/measured.h"
#include "support/test.h"

#define BUILD "logicov cc gcc both.c main.c"
#define INCLUDE " -I'" LOGICOV_SOURCE_DIR "/include' "

static void write_main(Scratch *scratch, const char *before, const char *body)
{
    g_autofree char *text = g_strdup_printf(
        "#include <errno.h>\n#include <stdlib.h>\n#include <sys/wait.h>\n#include <unistd.h>\n"
        "int both(int a, int b);\n%s\nint main(void) { %s }\n",
        before, body);
    scratch_write(scratch, "main.c", text);
}

static guint count_losses(const Scratch *scratch)
{
    Store *store = measured_store(scratch, STORE_TOTALS);
    guint count = store->losses->len;
    store_free(store);
    return count;
}

/* The compiler, the link's options, and the runtime. */
static const char *const builds[][3] = {
    {"gcc -std=c89 -pedantic-errors -Wall -Werror -ffunction-sections", "-Wl,--gc-sections -s"},
    {"gcc -O2 -flto", "-fuse-ld=gold"},
    {"gcc -O2", "-static"},
    {"gcc -O2 -std=c89 -fsanitize=address", "", "source"},
    {"clang-19 -O2 -fsanitize=undefined", "", "source"},
    {"gcc -fsanitize=address,undefined", ""},
    {"clang-19 -O2 -fPIC -std=c23", ""},
};

START_TEST(objects_need_nothing_from_the_link)
{
    Scratch *scratch = measured_new();
    write_main(scratch, "", "both(1, 0); if (chdir(\"/\") == 0) both(0, 0); _exit(errno);");
    g_setenv("LOGICOV_RUNTIME", builds[_i][2] ? builds[_i][2] : "auto", TRUE);
    scratch_ok(scratch,
               "logicov cc %s -c both.c main.c && ar rc lib.a both.o && "
               "%s %s main.o lib.a && env -i ./a.out",
               builds[_i][0], builds[_i][0], builds[_i][1]);
    ck_assert_str_eq(measured_vectors(scratch, "both.c"), "F- TF");
    scratch_free(scratch);
}
END_TEST

START_TEST(objects_with_and_without_lto_link_together)
{
    Scratch *scratch = measured_new();
    write_main(scratch, "", "_exit(both(1, 0) ? 1 : 0);");
    scratch_ok(scratch, "logicov cc gcc -c both.c && logicov cc gcc -flto -c main.c && "
                        "gcc -flto -fuse-ld=gold main.o both.o && ./a.out");
    ck_assert_str_eq(measured_vectors(scratch, "both.c"), "TF");
    ck_assert_str_eq(measured_vectors(scratch, "main.c"), "F");
    scratch_free(scratch);
}
END_TEST

START_TEST(the_runtime_compiles_for_other_architectures)
{
    Scratch *scratch = measured_new();
    scratch_ok(scratch, "for target in i386-linux-gnu aarch64-linux-gnu arm-linux-gnueabihf "
                        "riscv64-linux-gnu; do logicov cc clang-19 --target=$target -O2 -c both.c "
                        "&& grep -q live.hits both.o || exit; done");
    scratch_free(scratch);
}
END_TEST

START_TEST(keeps_hits_from_before_main_and_across_a_crash_and_exec)
{
    Scratch *scratch = measured_new();
    write_main(scratch,
               "static void early(void) { both(0, 0); }\n"
               "__attribute__((used, section(\".preinit_array\"))) void (*first)(void) = early;",
               "if (!fork()) { both(1, 0); *(volatile int *)0 = 0; } wait(0); both(1, 1);"
               "execl(\"/bin/true\", \"true\", (char *)0);");
    scratch_ok(scratch, BUILD " && ./a.out");
    ck_assert_str_eq(measured_vectors(scratch, "both.c"), "F- TF TT");
    scratch_free(scratch);
}
END_TEST

START_TEST(never_calls_the_programs_mocks)
{
    Scratch *scratch = measured_new();
    scratch_write(scratch, "mocks.c",
                  "#define MOCK(name) void name(void) { __builtin_trap(); }\n"
                  "MOCK(open) MOCK(openat) MOCK(mmap) MOCK(write) MOCK(getenv) MOCK(memset)\n"
                  "MOCK(memcpy) MOCK(strlen) MOCK(close) MOCK(syscall)\n");
    scratch_ok(scratch, BUILD " -O2 -w mocks.c && ./a.out 1 1");
    ck_assert_str_eq(measured_vectors(scratch, "both.c"), "TT");
    scratch_free(scratch);
}
END_TEST

START_TEST(libraries_may_be_loaded_and_unloaded)
{
    Scratch *scratch = measured_new();
    write_main(scratch, "#include <dlfcn.h>",
               "for (int i = 0; i < 2; i++) { void *library = dlopen(\"./both.so\", RTLD_NOW);"
               "((int (*)(int, int))dlsym(library, \"both\"))(1, i); dlclose(library); }");
    scratch_ok(scratch, "logicov cc gcc -shared -fPIC -Wl,-z,defs both.c -o both.so && "
                        "logicov cc gcc main.c -ldl && ./a.out && "
                        "! readelf -W --dyn-syms both.so | grep logicov | grep -v HIDDEN");
    ck_assert_str_eq(measured_vectors(scratch, "both.c"), "TF TT");
    ck_assert_str_eq(measured_vectors(scratch, "main.c"), "F T");
    scratch_free(scratch);
}
END_TEST

START_TEST(many_processes_share_one_file_even_while_it_is_tidied)
{
    Scratch *scratch = measured_new();
    scratch_write(scratch, "both.c",
                  "#define A(n) case n: return b ? 1 : 0;\n#define B(n) A(n##0) A(n##1) A(n##2) "
                  "A(n##3) A(n##4) A(n##5) A(n##6) A(n##7) A(n##8) A(n##9)\n#define C(n) B(n##0) "
                  "B(n##1) B(n##2) B(n##3) B(n##4) B(n##5) B(n##6) B(n##7) B(n##8) B(n##9)\n"
                  "int both(int a, int b) { switch (a) { C(1) } return 0; }\n");
    write_main(scratch, "", "both(atoi(getenv(\"A\")), atoi(getenv(\"B\")));");
    scratch_ok(scratch, BUILD " && for a in $(seq 100 199); do A=$a B=0 ./a.out & A=$a B=1 ./a.out "
                              "& case $a in *0) logicov merge . & esac; done; wait; "
                              "test $(ls .logicov/hits | wc -l) -le 2 && logicov gate --cacc 100");
    ck_assert_ptr_null(strstr(scratch->err, "not measured"));
    scratch_free(scratch);
}
END_TEST

START_TEST(thread_sanitizer_reports_nothing)
{
    Scratch *scratch = measured_new();
    write_main(scratch,
               "#include <pthread.h>\nstatic void *work(void *p) { both(1, 1); return p; }",
               "pthread_t t; pthread_create(&t, 0, work, 0); work(0); pthread_join(t, 0);");
    scratch_ok(scratch, BUILD " -fsanitize=thread && setarch -R ./a.out");
    ck_assert_str_eq(measured_vectors(scratch, "both.c"), "TT");
    scratch_free(scratch);
}
END_TEST

static const char *const troubles[] = {
    "ulimit -f 0",
    "rm -r .logicov/hits",
    "./a.out 1 1; for file in .logicov/hits/*; do : >$file; done",
};

START_TEST(trouble_with_the_folder_costs_one_line_and_the_gate)
{
    Scratch *scratch = measured_new();
    scratch_ok(scratch, BUILD " && LOGICOV_TEST=earlier ./a.out 0 0 && logicov gate --cacc 0");
    scratch_ok(scratch, "%s; ./a.out 1 1", troubles[_i]);
    ck_assert(g_str_has_prefix(scratch->err, "logicov: this run is not measured"));
    ck_assert_str_eq(strchr(scratch->err, '\n'), "\n");
    ck_assert_int_ne(scratch_run(scratch, "logicov gate --cacc 0"), 0);
    scratch_ok(scratch, "logicov run ./a.out 1 1 && logicov gate --cacc 0");
    scratch_free(scratch);
}
END_TEST

START_TEST(a_folder_that_takes_no_mark_still_fails_the_gate)
{
    Scratch *scratch = measured_new();
    scratch_ok(scratch, BUILD " && %s",
               _i ? "mv .logicov away && ./a.out 1 1 && mv away .logicov"
                  : "mv .logicov/hits .logicov/lost . && ./a.out 1 1 && mv hits lost .logicov");
    ck_assert_uint_eq(count_losses(scratch), 1);
    scratch_ok(scratch, "logicov run ./a.out 1 1");
    ck_assert_uint_eq(count_losses(scratch), 0);
    scratch_free(scratch);
}
END_TEST

START_TEST(hits_are_saved_at_exit_where_a_script_parts_the_sections)
{
    Scratch *scratch = measured_new();
    write_main(scratch, "", "both(1, 1); if (getenv(\"DIE\")) _exit(0);");
    scratch_write(scratch, "part.ld",
                  "SECTIONS { .far : { *(logicov_*_tail) } } INSERT AFTER .bss");
    scratch_ok(scratch, BUILD " -T part.ld && ./a.out");
    ck_assert_str_eq(measured_vectors(scratch, "both.c"), "TT");
    ck_assert_uint_eq(count_losses(scratch), 0);
    scratch_ok(scratch, "DIE=1 ./a.out");
    ck_assert_uint_eq(count_losses(scratch), 1);
    scratch_free(scratch);
}
END_TEST

static void assert_test(const Store *store, guint index, const char *name, const char *vectors)
{
    const StoredTest *test = &g_array_index(store->tests, StoredTest, index);
    ck_assert_str_eq(test->name, name);
    const Unit *unit = g_array_index(store->units, StoredUnit, 0).unit;
    ck_assert_str_eq(measured_vectors_in(unit, test->hits[0]), vectors);
}

START_TEST(hits_are_kept_by_test_name)
{
    Scratch *scratch = measured_new();
    write_main(scratch, "#include <logicov/test.h>",
               "both(0, 0); logicov_test(\"one/\\n\"); both(1, 0); logicov_test(\"two\"); "
               "both(1, 1); both(1, 0); logicov_test(0); both(0, 0);");
    scratch_ok(scratch, "logicov cc gcc -shared -fPIC both.c -o both.so && logicov cc gcc" INCLUDE
                        "-std=c99 -Wall -Wextra -Werror main.c ./both.so && "
                        "LOGICOV_TEST=first ./a.out");
    for (int folded = 0; folded < 2; folded++) {
        Store *store = measured_store(scratch, STORE_TESTS);
        ck_assert_uint_eq(store->tests->len, 3);
        assert_test(store, 0, "first", "F-");
        assert_test(store, 1, "one/\n", "TF");
        assert_test(store, 2, "two", "TF TT");
        ck_assert_uint_eq(g_array_index(store->units, StoredUnit, 1).unit->predicates->len, 0);
        store_free(store);
        scratch_ok(scratch, "logicov run --append true");
    }
    scratch_free(scratch);
}
END_TEST

START_TEST(each_forked_test_of_a_check_suite_has_its_own_hits)
{
    Scratch *scratch = measured_new();
    write_main(scratch,
               "#include <check.h>\n#include <logicov/test.h>\n"
               "START_TEST(no) { logicov_test(\"no\"); ck_assert(!both(0, 1)); } END_TEST\n"
               "START_TEST(yes) { logicov_test(\"yes\"); both(1, 1); abort(); } END_TEST",
               "Suite *suite = suite_create(\"s\"); TCase *tests = tcase_create(\"c\");"
               "suite_add_tcase(suite, tests); tcase_add_test(tests, no);"
               "tcase_add_test(tests, yes); srunner_run_all(srunner_create(suite), CK_SILENT);");
    scratch_ok(scratch, BUILD INCLUDE "$(pkg-config --cflags --libs check) && CK_FORK=yes ./a.out");
    Store *store = measured_store(scratch, STORE_TESTS);
    ck_assert_uint_eq(store->tests->len, 2);
    assert_test(store, 0, "no", "F-");
    assert_test(store, 1, "yes", "TT");
    store_free(store);
    scratch_free(scratch);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests;
    Suite *suite = test_suite_new("linux runtime", &tests);
    tcase_add_loop_test(tests, objects_need_nothing_from_the_link, 0, G_N_ELEMENTS(builds));
    tcase_add_test(tests, objects_with_and_without_lto_link_together);
    tcase_add_test(tests, the_runtime_compiles_for_other_architectures);
    tcase_add_test(tests, keeps_hits_from_before_main_and_across_a_crash_and_exec);
    tcase_add_test(tests, never_calls_the_programs_mocks);
    tcase_add_test(tests, libraries_may_be_loaded_and_unloaded);
    tcase_add_test(tests, many_processes_share_one_file_even_while_it_is_tidied);
    tcase_add_test(tests, thread_sanitizer_reports_nothing);
    tcase_add_loop_test(tests, trouble_with_the_folder_costs_one_line_and_the_gate, 0,
                        G_N_ELEMENTS(troubles));
    tcase_add_loop_test(tests, a_folder_that_takes_no_mark_still_fails_the_gate, 0, 2);
    tcase_add_test(tests, hits_are_saved_at_exit_where_a_script_parts_the_sections);
    tcase_add_test(tests, hits_are_kept_by_test_name);
    tcase_add_test(tests, each_forked_test_of_a_check_suite_has_its_own_hits);
    return suite;
}
