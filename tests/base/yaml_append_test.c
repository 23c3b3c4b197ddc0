#include "base/yaml_append.h"
#include "base/yaml_tree.h"
#include "support/test.h"

static const YamlField fields[] = {{"a", "1"}, {"b", NULL}, {"c", "x: y"}, {NULL, NULL}};

#define FLOW "{a: 1, c: \"x: y\"}"
#define BLOCK "  - a: 1\n    c: \"x: y\"\n"

static const char *const layouts[][2] = {
    {"", "list:\n" BLOCK},
    {"\xef\xbb\xbf", "\xef\xbb\xbflist:\n" BLOCK},
    {"# only this", "# only this\nlist:\n" BLOCK},
    {"---\n", "---\nlist:\n" BLOCK},
    {"k: v # é\n# end\n", "k: v # é\n# end\nlist:\n" BLOCK},
    {"---\nk: v\n...\n", "---\nk: v\nlist:\n" BLOCK "...\n"},
    {"k: v\r\n", "k: v\r\nlist:\r\n  - a: 1\r\n    c: \"x: y\"\r\n"},
    {" k: v\r", " k: v\r list:\r   - a: 1\r     c: \"x: y\"\r"},
    {"list: # none\nk: v\n", "list: # none\n" BLOCK "k: v\n"},
    {"list: [] # none\nk: v", "list: # none\n" BLOCK "k: v"},
    {"\xef\xbb\xbf# é€\r\nlist:\r\n- o: é # why\r\n\r\n# k\r\nk: v\r\n",
     "\xef\xbb\xbf# é€\r\nlist:\r\n- o: é # why\r\n- a: 1\r\n  c: \"x: y\"\r\n\r\n# k\r\nk: v\r\n"},
    {"list:\n  - o: |\n      # text\nk: v\n", "list:\n  - o: |\n      # text\n" BLOCK "k: v\n"},
    {"list:\n  - o: >\n      text", "list:\n  - o: >\n      text\n" BLOCK},
    {"list:\n  o: 1\n  p: 2\nk: v\n", "list:\n  - o: 1\n    p: 2\n" BLOCK "k: v\n"},
    {"list: {o: 1} # one\n", "list: [{o: 1}, " FLOW "] # one\n"},
    {"list: [\n  {o: 1}, # one\n]\n", "list: [\n  {o: 1}, " FLOW ", # one\n]\n"},
    {"list: [ ]\n", "list: [" FLOW " ]\n"},
    {"{}", "{list: [" FLOW "]}"},
    {"{k: [v]}\n", "{k: [v], list: [" FLOW "]}\n"},
    {"{list: }\n", "{list:  [" FLOW "]}\n"},
};

START_TEST(the_layout_stays)
{
    g_autoptr(GString) text = g_string_new(layouts[_i][0]);
    g_autoptr(GError) error = NULL;
    ck_assert_msg(yaml_append(text, "f", "list", fields, &error), "%s",
                  error ? error->message : "");
    ck_assert_str_eq(text->str, layouts[_i][1]);
}
END_TEST

START_TEST(any_text_reads_back_in_any_encoding)
{
    static const char *const pieces[] = {
        "a",      " ",      ":",          "#",    "\"",   "'",        "\\",
        "\n",     "\r",     "\t",         "\033", "\x7f", "\xc2\x85", "\u00a0",
        "\u2028", "\ufeff", "\U0001F600", "-",    "!",    "}",        ","};
    static const char *const starts[] = {"\ufefflist:\n", "\ufeff{}"};
    static const char *const encodings[] = {"UTF-8", "UTF-16LE", "UTF-16BE"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 1200; round++) {
        g_autoptr(GString) value = g_string_new(NULL);
        for (int count = g_rand_int_range(random, 1, 5); count > 0; count--)
            g_string_append(value, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
        gsize length = 0;
        g_autofree char *bytes =
            g_convert(starts[round % 2], -1, encodings[round % 3], "UTF-8", NULL, &length, NULL);
        g_autoptr(GString) text = g_string_new_len(bytes, (gssize)length);
        ck_assert(yaml_append(text, "f", "list", (YamlField[]){{"a", value->str}, {0}}, NULL));
        ck_assert_mem_eq(text->str, bytes, 3);
        YamlNode *root = yaml_tree_parse(text->str, text->len, "f", NULL);
        ck_assert_str_eq(yaml_tree_get(yaml_tree_at(yaml_tree_get(root, "list"), 0), "a")->text,
                         value->str);
        yaml_tree_free(root);
    }
}
END_TEST

START_TEST(what_cannot_be_extended_is_left_alone)
{
    g_autoptr(GString) text = g_string_new("list: word\n");
    g_autoptr(GError) error = NULL;
    ck_assert(!yaml_append(text, "f", "list", fields, &error));
    ck_assert_str_eq(text->str, "list: word\n");
    ck_assert(g_str_has_suffix(error->message, "add this to its 'list': " FLOW));
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests;
    Suite *suite = test_suite_new("yaml_append", &tests);
    tcase_add_loop_test(tests, the_layout_stays, 0, G_N_ELEMENTS(layouts));
    tcase_add_test(tests, any_text_reads_back_in_any_encoding);
    tcase_add_test(tests, what_cannot_be_extended_is_left_alone);
    return suite;
}
