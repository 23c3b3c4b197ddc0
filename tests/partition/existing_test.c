/* Scoring the user's own tests. */
#include "partition/models.h"

START_TEST(only_the_missing_rows_are_added)
{
    Scratch *scratch = samples_scratch();
    assert_answer(scratch, "signup.yaml --tests signup.csv",
                  ".coverage | map([.existing, .met, .total])",
                  "[[4,5,5],[7,15,15],[2,13,13],[2,3,3],[15,36,36]]");
    assert_answer(scratch, "signup.yaml --tests signup.csv --strategy all", "[.tests[].inputs.os]",
                  "[\"rtos\"]");
    scratch_free(scratch);
}
END_TEST

static const char *const round_trips[] = {"signup.yaml",
                                          "shipping.yaml",
                                          "triangle.yaml",
                                          "shipping.yaml --strategy base",
                                          "memory.yaml --strategy classes",
                                          "dose.c --function dose"};

START_TEST(what_is_written_reads_back_complete)
{
    Scratch *scratch = samples_scratch();
    scratch_ok(scratch, "logicov partition %s --explain -o all.csv", round_trips[_i]);
    g_autofree char *arguments = g_strconcat(round_trips[_i], " --tests all.csv", NULL);
    assert_answer(
        scratch, arguments,
        "[.tests, (.coverage.total | .existing == .total), [.existing[].ignored | values]]",
        "[[],true,[]]");
    scratch_free(scratch);
}
END_TEST

START_TEST(a_test_that_masks_or_cannot_be_earns_nothing)
{
    Scratch *scratch = samples_scratch();
    scratch_write(scratch, "t.csv", "os,age,name\nlinux,12,\nrtos,13,ada\n");
    assert_answer(scratch, "signup.yaml --tests t.csv",
                  "[.coverage.total.existing, .existing[].ignored[0:12]]",
                  "[0,\"2 values are\",\"it breaks th\"]");
    scratch_free(scratch);
}
END_TEST

/* Each rewrites its input as some editor or spreadsheet would save it. */
static const char *const savings[] = {
    "sed 's/$/\\r/'",
    "{ printf '\\357\\273\\277'; cat; }",
    "iconv -f UTF-8 -t UTF-16",
    "tr , ';'",
    "tr , '\\t'",
    "{ echo 'Our tests,,,'; echo ,,,; cat; echo ,,,; }",
    "sed 's/[^,]*/\"&\"/g'",
    "sed 's/,/, /g; s/30/30.0/; s/age/Age/'",
};
enum { SAVINGS_OF_YAML = 3 };

START_TEST(a_file_reads_the_same_however_it_was_saved)
{
    Scratch *scratch = samples_scratch();
    static const char filter[] = "[.tests, .coverage]";
    g_autofree char *clean = g_strdup(ask(scratch, "signup.yaml --tests signup.csv", filter));
    scratch_ok(scratch, "%s < signup.csv > t.csv && %s < signup.yaml > m.yaml", savings[_i],
               _i < SAVINGS_OF_YAML ? savings[_i] : "cat");
    ck_assert(strcmp(clean, ask(scratch, "m.yaml --tests t.csv", filter)) == 0);
    scratch_free(scratch);
}
END_TEST

static const char *const mistakes[][2] = {
    {"code,wieght\n", "t.csv:1: no column is named weight; rename 'wieght'"},
    {"code,weight\nNo,1\n", "t.csv:2: column 1 (code): 'No' is not a value, but 'no' is"},
    {"code,weight\nno,#DIV/0!\n", "t.csv:2: column 2 (weight): #DIV/0! is a spreadsheet's error"},
    {"010,1.5\n", "t.csv:1: there is no header"},
    {"code,weight\n10,1.5\n", "t.csv:2: column 1 (code): '10' is not a value, but '010' is"},
    {"code;weight\n010;1,234\n",
     "t.csv:2: column 2 (weight): '1,234' can be read in more than one way"},
    {"code,weight\n010,1,5\n", "t.csv:2: the row has 3 values and the header 2"},
    {"code,weight\n010\n", "t.csv:2: the row ends before the column weight"},
    {"code,weight\n010,2\n\"010,2\n", "t.csv:3: a double quote is out of place"},
    {"code,weight\n\xe9,2\n", "t.csv:2: this is not UTF-8 text"},
};

START_TEST(what_is_in_doubt_is_refused)
{
    Scratch *scratch = scratch_new();
    scratch_write(scratch, "m.yaml",
                  "inputs: {code: [010, no], weight: {type: float, valid: 0.5..2}}");
    scratch_write(scratch, "t.csv", mistakes[_i][0]);
    assert_refused(scratch, "m.yaml --tests t.csv", mistakes[_i][1]);
    scratch_write(scratch, "t.csv", "code;weight\nno;0,5\n");
    assert_answer(scratch, "m.yaml --tests t.csv", ".boundaries[0] | [.line, .inputs.weight]",
                  "[2,\"0.5\"]");
    scratch_free(scratch);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = NULL;
    Suite *suite = test_suite_new("partition existing", &tests);
    tcase_add_test(tests, only_the_missing_rows_are_added);
    tcase_add_loop_test(tests, what_is_written_reads_back_complete, 0, G_N_ELEMENTS(round_trips));
    tcase_add_test(tests, a_test_that_masks_or_cannot_be_earns_nothing);
    tcase_add_loop_test(tests, a_file_reads_the_same_however_it_was_saved, 0,
                        G_N_ELEMENTS(savings));
    tcase_add_loop_test(tests, what_is_in_doubt_is_refused, 0, G_N_ELEMENTS(mistakes));
    return suite;
}
