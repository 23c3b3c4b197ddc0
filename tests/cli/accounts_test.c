/* No code leaves the figures without a word. */
#include "support/door.h"
#include "support/expect.h"
#include "support/repository.h"
#include "support/test.h"

#define BOTH "int both(int a, int b) { return a && b; }"

static Scratch *scratch;

static void set_up(void)
{
    scratch = door_new();
}

static void tear_down(void)
{
    scratch_free(scratch);
}

static const struct {
    const char *path;
    const char *text;
    const char *state;
    /* What the gate prints, and its status. */
    const char *pattern;
    int status;
} files[] = {
    {"port/win32.c", "int w;", "not-built", "FAIL  Not built*port/win32.c: no measured build", 1},
    {"src/fuzzy_control/a.c", BOTH, "not-built", "  - src/fuzzy_control/a.c", 1},
    {"src/inline.h", "static inline " BOTH, "not-built", "src/inline.h: no measured build", 1},
    {"src/types.h", "#define BOTH(a, b) (a && b)\nint f(void);", "excluded", "passes", 0},
    {"fuzzers/a.c", BOTH, "excluded", "Not judged (set aside): fuzzers/\n", 0},
    {"ui/window.cpp", BOTH, "excluded", "(C++, which is not measured): ui/window.cpp", 0},
    {"src/sum.y", "%%", "not-built", "src/sum.y: no measured build", 1},
    {"src/door.y", "%%", "excluded", "(grammars whose C is judged in their place): src/door.y", 0},
    {"src/win.inc", BOTH "\nif (a) b();", "not-built", "src/win.inc: no measured build", 1},
    {"Makefile.inc", "ifeq ($(A),1)\nX = a && b\nendif", "", "passes", 0},
    {"lib/logicov/dump.h", BOTH, "excluded", "(part of a toolchain)", 0},
    {".old/a.c", BOTH, "excluded", "(hidden, and not built): .old/a.c", 0},
    {"b/CMakeFiles/id.c", BOTH, "excluded", "passes", 0},
    {"src/a.c", "#ifdef _WIN32\n" BOTH "\n#endif", "measured", "no build compiled: src/a.c:1-3", 0},
};

START_TEST(every_file_has_one_state)
{
    scratch_write(scratch, files[_i].path, files[_i].text);
    door_measure(scratch, DOOR_GAP);
    expect(scratch, "logicov gate --cacc 80", files[_i].status, files[_i].pattern);
    scratch_ok(scratch,
               "logicov report --format json | jq -j '.states[] | select(.file == \"%s\").state'",
               files[_i].path);
    ck_assert_str_eq(scratch->out, files[_i].state);
}
END_TEST

START_TEST(an_unbuilt_file_can_be_allowed_excluded_or_excused)
{
    door_measure(scratch, DOOR_GAP);
    scratch_write(scratch, "port/win32.c", BOTH);
    expect(scratch, "logicov gate --cacc 0 --allow unmeasured", 1, "--allow not-built");
    expect(scratch, "logicov gate --cacc 0 --allow not-built", 0, "Not built (allowed)");
    expect(scratch, "logicov gate --cacc 0 --exclude port", 0, "Excluded: 1 file.");
    expect(scratch, "logicov gate --cacc 0 src", 0, "passes");
    expect(scratch, "logicov gate --cacc 0 --function sign", 0, "passes");
    expect(scratch, "logicov gate --cacc 0 --format markdown", 1,
           "```yaml\nexclude:\n  - port/win32.c\n```");
    scratch_write(scratch, "logicov.yaml", "excuses: {path: port, reason: only on Windows}\n");
    expect(scratch, "logicov gate --cacc 0", 0, "only on Windows");
}
END_TEST

START_TEST(a_source_that_a_sparse_checkout_leaves_out_is_not_built)
{
    scratch_write(scratch, "port/win32.c", BOTH);
    repository_init(scratch);
    scratch_ok(scratch, "git sparse-checkout set src tests && ! test -e port");
    door_measure(scratch, DOOR_GAP);
    expect(scratch, "logicov gate --cacc 0", 1, "port/win32.c: it is not checked out");
    expect(scratch, "logicov gate --cacc 0 --exclude port", 0, "Excluded: 1 file.");
    expect(scratch, "logicov gate --cacc 0 --diff HEAD", 0, "passes");
}
END_TEST

START_TEST(the_printed_lines_mend_the_failure_and_hide_nothing_else)
{
    static const char *const paths[] = {"port/a/b.c",     "port/c.c",  "door.c",
                                        "src/x/[d]oor.c", "src/*.c.c", "it's #1: a.c",
                                        "src/\x1b\xff.c", "old/a.c",   "lone/a.c"};
    door_measure(scratch, DOOR_GAP);
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
        scratch_write(scratch, paths[i], BOTH);
    scratch_write(scratch, "logicov.yaml", "exclude: old\n");
    expect(scratch, "logicov gate --cacc 80", 1, "exclude:\n  - 'old'\n*  - lone/a.c\n  - /port\n");
    scratch_ok(scratch,
               "logicov gate --cacc 80 | sed -n '/^exclude:/,/^$/p' >y; mv y logicov.yaml");
    expect(scratch, "logicov gate --cacc 80", 0, "Judged 2 predicates*Excluded: 9 files.");
}
END_TEST

#define RULES "test: p\n\t./p " DOOR_GAP "\np: src/door.o tests/main.o extra.o\n\t$(CC) $^ -o $@\n"

START_TEST(an_object_that_was_compiled_plainly_is_named)
{
    scratch_write(scratch, "extra.c", BOTH);
    scratch_write(scratch, "Makefile", RULES);
    scratch_ok(scratch, "make extra.o && logicov run -- make");
    expect(scratch, "logicov gate --cacc 0", 1, "extra.c: extra.o was compiled without logicov");
    scratch_ok(scratch, "rm extra.o && logicov run -- make");
    /* A build for release after the tests takes nothing from them. */
    expect(scratch, "make -B p && logicov gate --cacc 0", 0, "Judged 3 predicates");
    scratch_ok(scratch, "rm extra.o tests/main.o");
    expect(scratch, "logicov run -- make", 0,
           "src/door.c: src/door.o was compiled again without logicov");
    expect_absent(scratch, "in admit");
    expect(scratch, "logicov gate --cacc 0", 1, "FAIL  Stale");
    expect(scratch, "rm src/door.o && logicov run -- make && logicov gate --cacc 0", 0, "passes");
}
END_TEST

START_TEST(a_generated_source_that_make_deletes_is_still_judged)
{
    scratch_write(scratch, "extra.txt", BOTH);
    scratch_write(scratch, "Makefile", RULES "%.c: %.txt\n\tcp $< $@\n");
    scratch_ok(scratch, "make CC='logicov cc cc' && ! test -e extra.c");
    expect(scratch, "logicov gate --cacc 0", 1, "extra.c: it is gone since it was built");
    for (int runs = 0; runs < 2; runs++) {
        scratch_ok(scratch, "logicov run -- make %s && ! test -e extra.c", runs ? "" : "-B");
        expect(scratch, "logicov gate --cacc 80", 1, "7 of 12*extra.c:1:");
    }
    scratch_ok(scratch,
               "logicov merge . -o ../$(basename $PWD).shard && rm -r .logicov/* *.o && "
               "logicov merge ../$(basename $PWD).shard && rm -r ../$(basename $PWD).shard");
    expect(scratch, "logicov gate --cacc 80", 1, "7 of 12");
}
END_TEST

START_TEST(a_source_that_goes_after_the_run_is_named)
{
    scratch_write(scratch, "src/extra.c", BOTH);
    if (_i) {
        repository_init(scratch);
        door_measure(scratch, DOOR_GAP);
    } else {
        scratch_ok(scratch,
                   "logicov run -- sh -c 'cc src/*.c tests/main.c -o door; ./door " DOOR_GAP "'");
    }
    expect(scratch, "mv src/extra.c src/other.c; logicov gate --cacc 80", 1,
           "src/other.c: no measured build");
    expect(scratch, "rm src/other.c; logicov gate --cacc 80", 0,
           "Deleted since it was built: src/extra.c");
}
END_TEST

START_TEST(a_configuration_that_was_not_rebuilt_is_stale)
{
    scratch_write(scratch, "extra.c", "#ifdef A\n" BOTH "\n#endif\n");
    door_measure(scratch, DOOR_GAP);
    scratch_ok(scratch,
               "logicov cc cc -DA -c extra.c -o a.o && echo >>extra.c && logicov cc cc -c extra.c");
    expect(scratch, "logicov gate --cacc 80", 1,
           "extra.c: it has changed since it was built as a.o");
    expect(scratch, "rm a.o; logicov gate --cacc 80", 0, "no build compiled: extra.c:1-3");
}
END_TEST

START_TEST(other_code_at_one_position_is_another_predicate)
{
    scratch_write(scratch, "src/less.h", "int NAME(int a, int b) { return LESS(a, b) ? 1 : 2; }\n");
    scratch_write(scratch, "src/less.c",
                  "#include \"less.h\"\nint main(void) { return NAME(0, 1) + NAME(1, 0) - 3; }\n");
    static const char *const others[] = {"-DNAME=up -D'LESS(a,b)=a<b+1'",
                                         "-DNAME=down -D'LESS(a,b)=a<b+0'",
                                         "-DNAME=up -D'LESS(a,b)=a*2>b'"};
    scratch_ok(scratch,
               "logicov cc cc -DNAME=up -D'LESS(a,b)=a<b+0' src/less.c && ./a.out && logicov cc cc "
               "-c %s src/less.c",
               others[_i]);
    expect(scratch, "logicov gate --cacc 100 src/less.h", _i == 2, _i == 2 ? "2 of 4" : "2 of 2");
}
END_TEST

START_TEST(generated_code_in_a_library_outlives_its_source_and_its_object)
{
    scratch_write(scratch, "extra.txt", BOTH);
    scratch_write(scratch, "Makefile",
                  "test: libextra.a\n\t$(CC) src/door.c tests/main.c $< && ./a.out\nlib%.a: "
                  "%.o\n\tar rc $@ $<\n%.c: %.txt\n\tcp $< $@\n");
    scratch_ok(scratch, "logicov run -- make && ! test -e extra.o");
    expect(scratch, "logicov gate --cacc 0", 0, "Judged 3 predicates");
}
END_TEST

START_TEST(a_strict_gate_fails_on_what_is_infeasible)
{
    scratch_write(scratch, "src/a.c", "int hot(unsigned char t) { return t > 300 ? 1 : 2; }\n");
    door_measure(scratch, DOOR_GAP);
    expect(scratch, "logicov gate --cacc 0", 0, "passes");
    expect(scratch, "logicov gate --cacc 0 --strict", 1, "FAIL  Not strict*src/a.c:1: ");
    expect(scratch, "logicov gate --cacc 0 --strict --allow strict", 2, "strict");
    expect(scratch, "echo 'strict: true' >logicov.yaml; logicov gate --cacc 0", 1, "Not strict");
    expect(scratch, "echo 'strict: on' >logicov.yaml; logicov gate --cacc 0", 2, "true or false");
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests;
    Suite *suite = test_suite_new("accounts", &tests);
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, every_file_has_one_state, 0, G_N_ELEMENTS(files));
    tcase_add_test(tests, an_unbuilt_file_can_be_allowed_excluded_or_excused);
    tcase_add_test(tests, a_source_that_a_sparse_checkout_leaves_out_is_not_built);
    tcase_add_test(tests, the_printed_lines_mend_the_failure_and_hide_nothing_else);
    tcase_add_test(tests, an_object_that_was_compiled_plainly_is_named);
    tcase_add_test(tests, a_generated_source_that_make_deletes_is_still_judged);
    tcase_add_loop_test(tests, a_source_that_goes_after_the_run_is_named, 0, 2);
    tcase_add_test(tests, a_configuration_that_was_not_rebuilt_is_stale);
    tcase_add_loop_test(tests, other_code_at_one_position_is_another_predicate, 0, 3);
    tcase_add_test(tests, generated_code_in_a_library_outlives_its_source_and_its_object);
    tcase_add_test(tests, a_strict_gate_fails_on_what_is_infeasible);
    return suite;
}
