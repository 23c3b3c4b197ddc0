#include "partition/models.h"

#define AGE "inputs:\n  age: {type: int}\n  os: [linux, rtos]\n"

static const char *const mistakes[][2] = {
    {"", "m.yaml:1:1: the model has no inputs"},
    {"input: {}", "m.yaml:1:1: unknown key 'input'; did you mean 'inputs'?"},
    {"inputs:\n  a: {type: int, vaild: 1..2}", ":2:18: unknown key 'vaild'; did you mean 'valid'?"},
    {"inputs:\n  a: {type: flaot}", ":2:13: unknown type 'flaot'; did you mean 'float'?"},
    {"inputs:\n  a: {type: string, valid: 1..2}", ":2:21: unknown key 'valid'; use type, length"},
    {"inputs:\n  a: {valid: 1..2}", ":2:3: a needs a type or values"},
    {"inputs:\n  a: {type: int, valid: 9..2}", ":2:25: the range 9..2 is empty; write 2..9"},
    {"inputs:\n  a: {type: int, valid: 1-9}", ":2:25: '1-9' is not a number or a range"},
    {"inputs:\n  a: {type: int, valid: [1, 9]}", ":2:25: this could be a range or two numbers"},
    {"inputs:\n  a: {type: int, valid: 010..20}", ":2:25: '010' could be octal or decimal"},
    {"inputs:\n  a: {type: int, valid: 0.5..2}", "for fractions use 'type: float'"},
    {"inputs:\n  a: {type: uint8, valid: 300..400}", ":2:3: there are no valid values for a"},
    {"inputs:\n  a: {type: string, length: 1..9999999}", ":2:29: a length runs from 0 to 65536"},
    {"inputs:\n  a: {type: string, chars: '\\w'}", ":2:28: list the allowed characters"},
    {"inputs:\n  a: [x, y, x]", ":2:13: 'x' is listed twice"},
    {"inputs:\n  - a: [x]", ":2:3: expected names with no '-' before them"},
    {AGE "constraints: [agee > 1]",
     ":4:15: 'agee' is not an input or an earlier proposition; did you mean 'age'?"},
    {AGE "constraints: [os == rtoz]", ":4:15: 'rtoz' is not a value of os; did you mean 'rtos'?"},
    {AGE "constraints: [os > linux]", ":4:15: os holds text"},
    {AGE "constraints: [os == age]", ":4:15: os holds text"},
    {AGE "constraints: [age > 1 &&]", ":4:15: in this formula,"},
    {AGE "constraints: [age > 1, age < 1]", ":4:24: there are no valid values for age"},
    {AGE "base: {os: mac}", ":4:12: 'mac' is not a valid block of os; use linux or rtos"},
    {AGE "propositions: {age: age > 1}",
     ":4:16: 'age' is already the name of what stands at m.yaml:2:3"},
    {AGE "characteristics: {r: {a: 9 / age > 1, b: 9 / age <= 1}}",
     ":4:19: the blocks of r miss age = 0"},
    {AGE "characteristics: {r: {a: age > 0, b: age < 0}, s: {a: age > 0, b: age < 0}}",
     "of s miss age = 0"},
    {AGE "version: 2", ":4:10: this logicov reads models of version 1"},
};

START_TEST(a_wrong_model_gets_its_place_and_the_mend)
{
    Scratch *scratch = scratch_new();
    scratch_write(scratch, "m.yaml", mistakes[_i][0]);
    assert_refused(scratch, "m.yaml", mistakes[_i][1]);
    scratch_free(scratch);
}
END_TEST

static const char *const requests[][2] = {
    {"pairwise/3x13.yaml --strategy all", "needs 1,594,323 rows, and the limit is 100,000"},
    {"pairwise/10x20.yaml --strength 6", "needs about 1,000,000 rows"},
    {"pairwise/2x100.yaml --strength 4", "needs 62,739,600 combinations of blocks covered"},
    {"signup.yaml --strength 7", "--strength takes a number from 1 to 6"},
    {"signup.yaml --strategy pairwise -t 3", "--strength goes with --strategy t-wise"},
    {"signup.yaml --strategy pairwize", "did you mean 'pairwise'?"},
    {"signup.yaml --format check", "needs a C file and --function"},
    {"signup.yaml --tests signup.csv -o signup.csv", "would replace signup.csv"},
    {"dose.c", "name a function of dose.c with --function"},
    {"dose.c --function dos", "did you mean 'dose'?"},
    {"dose.c --function dose -o signup.yaml", "signup.yaml may hold your own work"},
};

START_TEST(a_wrong_request_is_refused)
{
    Scratch *scratch = samples_scratch();
    assert_refused(scratch, requests[_i][0], requests[_i][1]);
    scratch_free(scratch);
}
END_TEST

START_TEST(too_many_constrained_rows_are_estimated_and_not_counted)
{
    Scratch *scratch = scratch_new();
    scratch_ok(scratch,
               "{ echo inputs:; for i in $(seq 60); do echo \"  p$i: {type: bool}\"; done; "
               "echo constraints:; for i in $(seq 59); do echo \"  - p$i || p$((i + 1))\"; done; } "
               "> m.yaml");
    assert_refused(scratch, "m.yaml --strategy all", "needs about ");
    scratch_free(scratch);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = NULL;
    Suite *suite = test_suite_new("partition mistakes", &tests);
    tcase_add_loop_test(tests, a_wrong_model_gets_its_place_and_the_mend, 0,
                        G_N_ELEMENTS(mistakes));
    tcase_add_loop_test(tests, a_wrong_request_is_refused, 0, G_N_ELEMENTS(requests));
    tcase_add_test(tests, too_many_constrained_rows_are_estimated_and_not_counted);
    return suite;
}
