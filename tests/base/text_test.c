#include "base/text.h"
#include "support/test.h"

static const char *const escapes[][2] = {
    {"a < b", "a < b"},
    {"\033[2J\r\n", "\\x1b[2J\\x0d\\x0a"},
    {"a\tb", "a b"},
    {"caf\xc3\xa9", "caf\xc3\xa9"},
    {"caf\xe9", "caf\\xe9"},
    {"cut \xc3", "cut \\xc3"},
    {"\xc2\x9b\x7f", "\\u009b\\x7f"},
    {"\xe2\x80\xa8", "\\u2028"},
};

START_TEST(only_text_reaches_a_terminal)
{
    g_autoptr(GString) out = g_string_new(NULL);
    text_append_visible(out, escapes[_i][0]);
    ck_assert_str_eq(out->str, escapes[_i][1]);
}
END_TEST

START_TEST(width_counts_cells)
{
    ck_assert_uint_eq(text_width("e\xcc\x81\xe4\xb8\xad!"), 4);
}
END_TEST

START_TEST(slips_find_their_name)
{
    const char *const names[] = {"report", "run", "analyze", "cc", NULL};
    ck_assert_str_eq(text_closest("reprot", names), "report");
    ck_assert_str_eq(text_closest("analyse", names), "analyze");
    ck_assert_str_eq(text_closest("REPORT", names), "report");
    ck_assert_str_eq(text_closest("ana", names), "analyze");
    ck_assert_str_eq(text_closest("cac", (const char *[]){"cc", "cacc", "racc", NULL}), "cacc");
    ck_assert_ptr_null(text_closest("install", names));
    ck_assert_ptr_null(text_closest("x", names));
    g_autofree char *mend = text_suggest("install", names);
    ck_assert_str_eq(mend, "use report, run, analyze or cc");
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests;
    Suite *suite = test_suite_new("text", &tests);
    tcase_add_loop_test(tests, only_text_reaches_a_terminal, 0, G_N_ELEMENTS(escapes));
    tcase_add_test(tests, width_counts_cells);
    tcase_add_test(tests, slips_find_their_name);
    return suite;
}
