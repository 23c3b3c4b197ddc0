/* Models that are derived from C functions. */
#include "partition/models.h"

#define BUILD_AND_RUN "cc -Wall -Werror t.c $(pkg-config --cflags --libs check) -o t && ./t"

START_TEST(types_clauses_and_the_contract_give_characteristics)
{
    Scratch *scratch = samples_scratch();
    assert_answer(
        scratch, "dose.c --function dose",
        "[.characteristics[0:4][], .characteristics[5] | [.name, .blocks[].name] | join(\" \")]",
        "[\"patient not null null\",\"route ORAL INJECTED INFUSED\",\"given many one empty "
        "absent\","
        "\"count positive zero\",\"daily_limit positive zero negative\"]");
    ck_assert(strstr(
        scratch->err,
        "dose.c:24: left out, since it is no plain formula over the inputs: total >= daily_limit"));
    assert_answer(
        scratch, "dose.c --function dose",
        "[.tests[] | [(.inputs[\"patient->weight\"] | values | tonumber), .expect] | "
        "select(.[0] | IN(0, 1, 39, 40, 250, 251)) | join(\" \")] | unique",
        "[\"0 reject\",\"1 accept\",\"250 accept\",\"251 reject\",\"39 accept\",\"40 accept\"]");
    scratch_free(scratch);
}
END_TEST

START_TEST(an_age_in_c_has_no_wrong_type_and_is_never_absent)
{
    Scratch *scratch = scratch_new();
    scratch_write(scratch, "a.c",
                  "/*@ requires 13 <= age <= 120; */\nint admit(int age) { return age; }\n");
    assert_answer(scratch, "a.c --function admit",
                  "[.tests[].inputs.age | tonumber] - [-1, 0, 1, -10] | sort",
                  "[6,12,13,70,120,121,180]");
    scratch_free(scratch);
}
END_TEST

START_TEST(the_suite_builds_passes_and_catches_a_broken_promise)
{
    Scratch *scratch = samples_scratch();
    ck_assert(strstr(
        scratch_ok(scratch, "logicov partition dose.c --function dose -o t.c && " BUILD_AND_RUN),
        "Failures: 0, Errors: 0"));
    scratch_ok(
        scratch,
        "sed -i 's/: 650/: -650/' dose.c && logicov partition dose.c --function dose -o t.c");
    ck_assert_int_eq(scratch_run(scratch, BUILD_AND_RUN), 1);
    ck_assert(strstr(scratch->out, "result >= 0"));
    scratch_write(scratch, "mine.c", "int mine;\n");
    assert_refused(scratch, "dose.c --function dose -o mine.c", "mine.c may hold your own work");
    scratch_free(scratch);
}
END_TEST

START_TEST(the_written_model_gives_the_same_tests)
{
    Scratch *scratch = samples_scratch();
    scratch_ok(scratch, "logicov partition dose.c --function dose -o m.yaml && "
                        "logicov partition dose.c --function dose -o a.json && "
                        "logicov partition m.yaml -o b.json && cmp a.json b.json");
    scratch_free(scratch);
}
END_TEST

START_TEST(an_edited_model_finds_a_fault_at_an_edge)
{
    Scratch *scratch = scratch_new();
    scratch_write(scratch, "a.c",
                  "int admit(int age) { return age <= 13 || age > 120 ? -1 : 0; }\n");
    scratch_write(scratch, "m.yaml",
                  "typed: true\ninputs:\n  age: {type: int32, valid: 13..120, error: result == -1, "
                  "blocks: {fine: {is: 13..120, expect: result == 0}}}\n");
    scratch_ok(scratch, "logicov partition a.c --function admit --model m.yaml -o t.c");
    ck_assert_int_eq(scratch_run(scratch, BUILD_AND_RUN), 1);
    ck_assert(strstr(scratch->out, "Checks: 7, Failures: 1, Errors: 0"));
    scratch_free(scratch);
}
END_TEST

/* The function returns which of its clauses were true, so the compiler checks each label. */
static const char *const clauses[] = {"a - b > 10",
                                      "(a ^ b) & 4",
                                      "(unsigned char)i < 7",
                                      "d != 0 && i / d > 3",
                                      "c == '\\n'",
                                      "s && *s",
                                      "s && strlen(s) > 8",
                                      "p && p->kind == 5",
                                      "p && p->next && p->next->level > 0.1f",
                                      "-i > LIMIT * 2",
                                      "i < a",
                                      "(float)i / 4 > 2.6"};

START_TEST(formulas_mean_what_the_c_does)
{
    Scratch *scratch = scratch_new();
    g_autofree char *source = g_strdup_printf(
        "#include <stdio.h>\n#include <string.h>\n"
        "struct node { struct node *next; unsigned kind : 3; float level; };\nstatic const int "
        "LIMIT = 12;\n"
        "int f(unsigned a, unsigned b, int i, int d, char c, const char *s, struct node *p)\n"
        "{ return __builtin_puts(%s ? \"true\" : \"false\"); }\n",
        clauses[_i]);
    scratch_write(scratch, "a.c", source);
    g_autofree char *labels =
        g_strdup(ask(scratch, "a.c --function f --strategy classes",
                     "[.tests[].blocks | [.[]][-1] == \"true\"] | map(tostring) | join(\" \")"));
    ck_assert_str_eq(scratch->err, "");
    ck_assert(strstr(labels, "true") && strstr(labels, "false"));
    scratch_ok(
        scratch,
        "logicov partition a.c --function f --strategy classes -o t.c && "
        "cc t.c $(pkg-config --cflags --libs check) -o t && "
        "CK_FORK=no CK_VERBOSITY=silent ./t | xargs printf '%%s ' | sed 's/ $/\"/; s/^/\"/'");
    ck_assert_str_eq(scratch->out, labels);
    scratch_free(scratch);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = NULL;
    Suite *suite = test_suite_new("partition functions", &tests);
    tcase_add_test(tests, types_clauses_and_the_contract_give_characteristics);
    tcase_add_test(tests, an_age_in_c_has_no_wrong_type_and_is_never_absent);
    tcase_add_test(tests, the_suite_builds_passes_and_catches_a_broken_promise);
    tcase_add_test(tests, the_written_model_gives_the_same_tests);
    tcase_add_test(tests, an_edited_model_finds_a_fault_at_an_edge);
    tcase_add_loop_test(tests, formulas_mean_what_the_c_does, 0, G_N_ELEMENTS(clauses));
    return suite;
}
