#include "support/door.h"
#include "support/expect.h"
#include "support/repository.h"
#include "support/test.h"

static Scratch *scratch;

/* The branch `base` has the door, and src/range.c with nothing covered. */
static void set_up(void)
{
    scratch = door_new();
    scratch_write(scratch, ".gitignore", "/door\n.logicov\n");
    scratch_write(scratch, "src/range.h", "#define TOP 9\n#define SMALL(x) ((x) < TOP)\n");
    scratch_write(scratch, "src/range.c",
                  "#include \"range.h\"\n"
                  "int small(int n) { return SMALL(n) ? 1 : 2; }\n"
                  "int between(int n)\n"
                  "{\n"
                  "    return n > 1\n"
                  "        && n != 3\n"
                  "        && n != 4\n"
                  "        && n < 7\n"
                  "        ;\n"
                  "}\n");
    repository_init(scratch);
    scratch_ok(scratch, "git branch base");
}

static void tear_down(void)
{
    scratch_free(scratch);
}

static const struct {
    const char *edit;
    int status;
    const char *pattern;
} edits[] = {
    {"true", 0, "No predicates*changed since base"},
    {"sed -i '1i /* moves all down */' src/range.c", 0, "No predicates"},
    {"sed -i 's/age < 12/age < 13/' src/door.c", 1, "Judged 1 predicate*5 of 6*src/door.c:3:9: "},
    {"sed -i 's/n > 0/n >= 1/' src/door.c", 0, "Judged 1 predicate*2 of 2"},
    {"sed -i 's/!= 3/!= 2/' src/range.c", 1, "Judged 1 predicate*0 of 8"},
    {"sed -i 7d src/range.c", 1, "Judged 1 predicate*0 of 6"},
    {"sed -i 8d src/range.c", 1, "Judged 1 predicate*0 of 6"},
    {"sed -i 4d src/door.c", 0, "No predicates"},
    {"sed -i 's/TOP 9/TOP 8/' src/range.h", 1, "Judged 1 predicate*src/range.c:2:"},
    {"sed -i 's/$/\\r/' src/range.c", 0, "No predicates"},
    {"git mv src/range.c src/moved.c", 0, "No predicates"},
    {"mv src/range.c 'src/caf\xc3\xa9 \"x\".c'", 0, "No predicates"},
    {"mv src/range.c 'src/a b.c' && sed -i 's/!= 3/!= 2/' 'src/a b.c'", 1,
     "Judged 1 *src/a b.c:5:"},
    {"echo 'int f(int n) { return n ? 1 : 2; }' >src/caf\xc3\xa9.c", 1,
     "Judged 1 *caf\xc3\xa9.c:1:"},
    {"rm src/range.c", 0, "No predicates"},
    {"mkdir port && echo 'int w;' >port/win32.c", 1, "port/win32.c: it changed, and no measured"},
    {"echo 'int t;' >tests/unused.c", 0, "No predicates"},
    {"echo '*.c -diff' >.gitattributes && sed -i 's/!= 3/!= 2/' src/range.c", 1, "Judged 1 "},
};

START_TEST(only_what_changed_is_judged)
{
    scratch_ok(scratch, "%s", edits[_i].edit);
    door_measure(scratch, DOOR_GAP);
    g_autofree char *before = g_strdup(scratch_ok(scratch, "git status -s; git count-objects"));
    expect(scratch, "logicov gate --cacc 100 --diff base", edits[_i].status, edits[_i].pattern);
    ck_assert_str_eq(scratch_ok(scratch, "git status -s; git count-objects"), before);
    repository_commit(scratch);
    expect(scratch, "logicov gate --cacc 100 --diff base", edits[_i].status, edits[_i].pattern);
}
END_TEST

START_TEST(changes_on_the_other_branch_do_not_count)
{
    scratch_ok(scratch, "git checkout -q base && sed -i 's/!= 3/!= 2/' src/range.c");
    repository_commit(scratch);
    scratch_ok(scratch, "git checkout -q work");
    door_measure(scratch, DOOR_GAP);
    expect(scratch, "cd src && logicov gate --cacc 100 --diff base", 0, "No predicates");
}
END_TEST

START_TEST(the_project_may_be_a_folder_of_the_repository)
{
    scratch_ok(scratch, "rmdir .logicov; mkdir -p part/.logicov && git mv src tests part");
    repository_commit(scratch);
    expect(scratch,
           "cd part && sed -i 's/age < 12/age < 13/' src/door.c && echo 'int o;' >../other.c && "
           "logicov cc cc src/*.c tests/main.c -o door && ./door " DOOR_GAP " && "
           "logicov gate --cacc 80 --diff HEAD",
           0, "Judged 1 predicate");
}
END_TEST

START_TEST(a_change_in_a_submodule_counts)
{
    scratch_ok(scratch, "git -c protocol.file.allow=always submodule -q add ./ lib");
    repository_commit(scratch);
    scratch_ok(scratch, "sed -i 's/age < 12/age < 13/' lib/src/door.c && "
                        "logicov cc cc lib/src/*.c tests/main.c -o door && ./door " DOOR_GAP);
    expect(scratch, "logicov gate --cacc 100 --diff HEAD", 1, "Judged 1 *lib/src/door.c:3:9");
    expect(scratch, "logicov gate --cacc 100 --diff base", 1, "Judged 4 ");
    /* As in a pre-commit hook. */
    expect(scratch,
           "GIT_DIR=$PWD/.git GIT_INDEX_FILE=$PWD/.git/index logicov gate --cacc 100 --diff HEAD",
           1, "Judged 1 ");
}
END_TEST

START_TEST(missing_history_is_an_error)
{
    expect(scratch, "logicov gate --cacc 1 --diff mian", 2, "unknown revision 'mian'");
    scratch_ok(scratch, "echo >>src/door.c");
    repository_commit(scratch);
    expect(scratch,
           "git clone -q --depth 1 --no-single-branch file://$PWD shallow && cd shallow && "
           "mkdir .logicov && logicov gate --cacc 1 --diff origin/base",
           2, "shallow clone*merge base*--unshallow");
    expect(
        scratch,
        "git clone -q . whole && cd whole && mkdir .logicov && logicov gate --cacc 1 --diff base",
        2, "did you mean 'origin/base'");
    expect(scratch, "mkdir -p door/.logicov && cd door && logicov gate --cacc 1 --diff base", 2,
           "git ignores all");
}
END_TEST

START_TEST(json_records_the_evidence)
{
    scratch_ok(scratch,
               "logicov run -- sh -c 'cc -DLEVEL=2 src/*.c tests/main.c -o door && ./door'");
    g_autofree char *revision = g_strchomp(g_strdup(scratch_ok(scratch, "git rev-parse HEAD")));
    cJSON *json = scratch_json(scratch, "logicov report --format json");
    expect_json(json, "evidence.revision", revision);
    expect_json(json, "evidence.modified", "false");
    expect_json(json, "evidence.runs.0.status", "0");
    expect_json(json, "evidence.sources.2.file", "src/range.h");
    cJSON_Delete(json);
    repository_commit(scratch);
    g_autofree char *kept =
        g_strdup_printf("\"revision\":\"%s\",\"modified\":false,\"revision_at\":\"run\"", revision);
    expect(scratch, "echo >>.gitignore; logicov report --format json", 0, kept);
    expect(scratch, "rm .logicov/runs/*; logicov report --format json", 0,
           "\"modified\":true,\"revision_at\":\"report\"");
    expect(scratch, "logicov run -- ./door && git checkout -q . && logicov report --format json", 0,
           "\"modified\":true,\"revision_at\":\"run\"*\"compiler\":\"* "
           "*.*\",\"flags\":\"*-DLEVEL=2*\"xxh3\":\"????????????????\"");
}
END_TEST

START_TEST(removing_a_definition_changes_the_macro)
{
    scratch_ok(
        scratch,
        "printf '#if 0\\n#define TOP 1\\n#endif\\n#undef TOP\\n#define TOP 5\\n' >>src/range.h");
    repository_commit(scratch);
    scratch_ok(scratch, "sed -i 's/TOP 1/TOP 2/' src/range.h");
    door_measure(scratch, DOOR_GAP);
    expect(scratch, "logicov gate --cacc 100 --diff HEAD", 0, "No predicates");
    scratch_ok(scratch, "sed -i 6,7d src/range.h");
    door_measure(scratch, DOOR_GAP);
    expect(scratch, "logicov gate --cacc 100 --diff HEAD", 1, "Judged 1 predicate*src/range.c:2:");
}
END_TEST

#define GATED "int gated(int n) { return n ? 1 : 2; }\n"
#define JUDGED "Judged 1 predicate*src/extra.c"

static const char *const conditionals[][3] = {
    /* A file before and after, and what is judged. */
    {"#if 0\n" GATED "#endif\n", "#if 1\n" GATED "#endif\n", JUDGED},
    {"#if 0\n" GATED "#endif\n", GATED, JUDGED},
    {"#if 0\n" GATED "#endif\n", "#if 0\n#endif\n" GATED, JUDGED},
    {"#if 1\n#elif 0\n#else\n" GATED "#endif\n", "#if 0\n#elif 0\n#else\n" GATED "#endif\n",
     JUDGED},
    {"#if 0 || \\\r\n 0\n#if 1\n#endif\n" GATED "#endif\n",
     "#if 0 || \\\r\n 1\n#if 1\n#endif\n" GATED "#endif\n", JUDGED},
    {"/*\n\n" GATED "*/\n", "\n" GATED, JUDGED},
    {"#if 0\n#define N 1\n#else\n#define N 2\n#endif\nint f(int n) { return n > N ? 1 : 2; "
     "}\n" GATED,
     "#if 1\n#define N 1\n#else\n#define N 2\n#endif\nint f(int n) { return n > N ? 1 : 2; "
     "}\n" GATED,
     JUDGED ":6:"},
    {"#if 0\n#elif 0\n#endif\n" GATED, "#if 1\n#elif 0\n#endif\n" GATED, "No predicates"},
    {GATED, "#if 1\n" GATED "#endif\n", "No predicates"},
    {"#if 0\n#else\n" GATED "#endif\n", "#if 0\n#elif 0\n#else\n" GATED "#endif\n",
     "No predicates"},
    {"#if 1 // on\n" GATED "#endif\n", "# if  1 /* still\n on */\n" GATED "#endif\n",
     "No predicates"},
    {"#ifndef A\n#define A\n" GATED "#endif\n", "#ifndef B\n#define B\n" GATED "#endif\n",
     "No predicates"},
    {"char *s = \"\\\"/*\";\n" GATED, GATED, "No predicates"},
};

START_TEST(code_that_comes_to_life_is_judged)
{
    scratch_write(scratch, "src/extra.c", conditionals[_i][0]);
    repository_commit(scratch);
    scratch_write(scratch, "src/extra.c", conditionals[_i][1]);
    scratch_ok(scratch, "logicov cc gcc -S src/extra.c");
    expect(scratch, "logicov gate --cacc 100 --diff HEAD --allow no-data",
           g_str_has_prefix(conditionals[_i][2], JUDGED), conditionals[_i][2]);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests;
    Suite *suite = test_suite_new("diff", &tests);
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, only_what_changed_is_judged, 0, G_N_ELEMENTS(edits));
    tcase_add_test(tests, changes_on_the_other_branch_do_not_count);
    tcase_add_test(tests, the_project_may_be_a_folder_of_the_repository);
    tcase_add_test(tests, a_change_in_a_submodule_counts);
    tcase_add_test(tests, missing_history_is_an_error);
    tcase_add_test(tests, json_records_the_evidence);
    tcase_add_test(tests, removing_a_definition_changes_the_macro);
    tcase_add_loop_test(tests, code_that_comes_to_life_is_judged, 0, G_N_ELEMENTS(conditionals));
    return suite;
}
