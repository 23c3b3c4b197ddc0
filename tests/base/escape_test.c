#include "base/escape.h"
#include "support/test.h"

static const struct {
    void (*escape)(GString *, const char *);
    const char *text;
    const char *wanted;
} cases[] = {
    {escape_xml, "a<b && ]]> \"'", "a&lt;b &amp;&amp; ]]&gt; &quot;&apos;"},
    {escape_xml, "\x01\n\xe9 \xc3\xa9\xef\xbf\xbf", "\\x01\\x0a\\xe9 \xc3\xa9\\uffff"},
    {escape_csv, "a < b", "a < b"},
    {escape_csv, "f(a, \"b\")", "\"f(a, \"\"b\"\")\""},
    {escape_csv, "=1+1", "'=1+1"},
    {escape_csv, "\t@SUM(A1,A2)", "\"' @SUM(A1,A2)\""},
    {escape_csv, "++n", "'++n"},
    {escape_csv, "-2+3", "'-2+3"},
    {escape_csv, "-2.5", "-2.5"},
    {escape_csv, "a\r\n=b", "a\\x0d\\x0a=b"},
    {escape_csv, "", ""},
    {escape_markdown, "a || *b*", "`a || *b*`"},
    {escape_markdown, "a``b", "```a``b```"},
    {escape_markdown, "`a", "`` `a ``"},
    {escape_markdown, "", ""},
    {escape_markdown_cell, "a || b\n", "`a \\|\\| b\\x0a`"},
};

START_TEST(keeps_text_as_text)
{
    g_autoptr(GString) out = g_string_new(NULL);
    cases[_i].escape(out, cases[_i].text);
    ck_assert_str_eq(out->str, cases[_i].wanted);
}
END_TEST

START_TEST(writes_a_row_with_empty_cells)
{
    g_autoptr(GString) out = g_string_new(NULL);
    escape_csv_row(out, (const char *[]){NULL, "a,b", NULL}, 3);
    ck_assert_str_eq(out->str, ",\"a,b\",\r\n");
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests;
    Suite *suite = test_suite_new("escape", &tests);
    tcase_add_loop_test(tests, keeps_text_as_text, 0, G_N_ELEMENTS(cases));
    tcase_add_test(tests, writes_a_row_with_empty_cells);
    return suite;
}
