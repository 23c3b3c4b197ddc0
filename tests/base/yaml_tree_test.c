#include "base/yaml_tree.h"
#include "support/test.h"

#include <string.h>

static YamlNode *parse(const char *text, GError **error)
{
    return yaml_tree_parse(text, strlen(text), "f.yaml", error);
}

static const char *const spellings[] = {
    "a: 010\nb: [no, '1.50']\n",
    "\357\273\277a: 010\r\nb: [no, '1.50']",
    "# Note:\u00A0\na: 010\nb: [no, '1.50']\nc: 5\u00A0km\nd: '\u00A0'\ne: |\n  ```\n",
    "---\na: 010  # ten\nb:\n- no\n- \"1.50\"\n---\n",
};

START_TEST(values_stay_as_typed)
{
    YamlNode *root = parse(spellings[_i], NULL);
    ck_assert_ptr_nonnull(root);
    ck_assert_str_eq(yaml_tree_get(root, "a")->text, "010");
    ck_assert_uint_eq(yaml_tree_get(root, "a")->column, 4);
    ck_assert_uint_eq(yaml_tree_count(yaml_tree_get(root, "a")), 1);
    const YamlNode *list = yaml_tree_get(root, "b");
    ck_assert_uint_eq(yaml_tree_count(list), 2);
    ck_assert_str_eq(yaml_tree_at(list, 0)->text, "no");
    ck_assert_str_eq(yaml_tree_at(list, 1)->text, "1.50");
    ck_assert(!yaml_tree_at(list, 0)->quoted && yaml_tree_at(list, 1)->quoted);
    yaml_tree_free(root);
}
END_TEST

START_TEST(comments_alone_are_empty)
{
    YamlNode *root = parse("# nothing yet\n", NULL);
    ck_assert_int_eq(root->kind, NODE_EMPTY);
    ck_assert_ptr_null(yaml_tree_get(root, "a"));
    yaml_tree_free(root);
}
END_TEST

static const char *const faults[][2] = {
    {"a: 1\nb: 2\na: 3\n", "f.yaml:3:1: 'a' is already on line 1*"},
    {"a: 1\nb: !ready\n", "f.yaml:2:4: *'!'*quotes"},
    {"a: ! ready\n", "f.yaml:1:4: *'!'*quotes"},
    {"a: &flag\n", "f.yaml:1:4: *'&'*quotes"},
    {"a: *p\n", "f.yaml:1:4: *quotes"},
    {"a:\n  - *.c\n", "f.yaml:2:*quotes"},
    {"a:\n\t- b\n", "f.yaml:2:1: *not tabs*"},
    {"a: 1\nb: 'x\nc: 2\n", "f.yaml:2:4: *closed"},
    {"a: 1\n---\nb: 2\n", "f.yaml:3:1: a second document*"},
    {"a: 1\nb: caf\xe9 x\n", "f.yaml:2: *UTF-8*"},
    {"a: \"x\\0y\"\n", "f.yaml:1:4: *NUL*"},
    {"```yaml\na: 1\n```\n", "f.yaml:1: *Markdown fence; delete*"},
    {"\uFEFF~~~\r\na: 1\r\n~~~\r\n", "f.yaml:1: *Markdown fence*"},
    {"a:\n  - b\n```\n", "f.yaml:3: *Markdown fence*"},
    {"a:\n\t- b\n```\n", "f.yaml:2:1: *not tabs*"},
    {"a:\u00A01\n\nb: 2\n", "f.yaml:1:1: a no-break space*retype*"},
    {"a: 1\nb:\u00A02\n", "f.yaml:2: a no-break space*"},
    {"a:\n\u00A0\u00A0- b\n", "f.yaml:2: a no-break space*"},
    {"a: [b]\u00A0\r\n", "f.yaml:1: a no-break space*"},
    {"a:\u00A0[b]\n", "f.yaml:1:1: a no-break space*"},
    {"a\u00A0: b\n", "f.yaml:1:1: a no-break space*"},
    {"a: \u00A0b\n", "f.yaml:1:4: a no-break space*"},
    {"a:\n  -\u00A0b\n", "f.yaml:2:3: a no-break space*"},
    {"[a]: 1\n", "f.yaml:1:1: a key must be text*"},
    {"[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[", "f.yaml:1:*"},
};

START_TEST(faults_name_their_place)
{
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(parse(faults[_i][0], &error));
    ck_assert_msg(g_pattern_match_simple(faults[_i][1], error->message), "%s", error->message);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests;
    Suite *suite = test_suite_new("yaml_tree", &tests);
    tcase_add_loop_test(tests, values_stay_as_typed, 0, G_N_ELEMENTS(spellings));
    tcase_add_test(tests, comments_alone_are_empty);
    tcase_add_loop_test(tests, faults_name_their_place, 0, G_N_ELEMENTS(faults));
    return suite;
}
