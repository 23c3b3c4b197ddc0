#include "support/project.h"
#include "support/test.h"

#include <string.h>

static Scratch *scratch;

static void set_up(void)
{
    scratch = scratch_new();
}

static void tear_down(void)
{
    scratch_free(scratch);
}

/* Compares one member of the command's only predicate with some JSON. */
static void assert_member(const char *command, const char *name, const char *expected)
{
    g_autofree char *line = g_strconcat(command, " --format json", NULL);
    cJSON *json = scratch_json(scratch, line);
    cJSON *predicates = cJSON_GetObjectItem(json, "predicates");
    ck_assert_int_eq(cJSON_GetArraySize(predicates), 1);
    char *text = cJSON_PrintUnformatted(cJSON_GetObjectItem(predicates->child, name));
    ck_assert_ptr_nonnull(text);
    ck_assert_str_eq(g_strdelimit(text, "\"", '\''), expected);
    cJSON_free(text);
    cJSON_Delete(json);
}

static void assert_holds(const char *text, const char *part)
{
    ck_assert_msg(strstr(text, part), "no '%s' in:\n%s", part, text);
}

START_TEST(the_words_of_ada_and_sql_have_their_meaning)
{
    scratch_ok(scratch, "logicov expr 'x /= 3 and then x = 3'");
    assert_holds(scratch->out, "is always false");
    scratch_ok(scratch, "logicov expr 'x BETWEEN 5 AND 1'");
    assert_holds(scratch->out, "is always false");
}
END_TEST

START_TEST(clauses_and_constants_are_listed_as_written)
{
    const char *command = "logicov expr '(a < b) ∨ f(z) ∧ D ∧ TRUE'";
    assert_member(command, "clauses", "[{'text':'a < b'},{'text':'f(z)'},{'text':'D'}]");
    assert_member(command, "constants", "[{'text':'TRUE'}]");
    assert_member(command, "formula", "'a || (b && c && 1)'");
    assert_member(command, "minimal", "true");
}
END_TEST

START_TEST(the_reading_and_the_criterion_choose_the_tests)
{
    assert_member("logicov expr 'p && q'", "tests",
                  "[{'vector':'FT','result':false},{'vector':'TF','result':false},"
                  "{'vector':'TT','result':true}]");
    assert_member("logicov expr 'p && q' --short-circuit --criterion cc", "tests",
                  "[{'vector':'F-','result':false},{'vector':'TF','result':false},"
                  "{'vector':'TT','result':true}]");
    assert_holds(scratch_ok(scratch, "logicov expr 'p && q' --criterion cc"), "CC needs 2 tests");
    assert_member("logicov expr 'p && (q || p)'", "formula", "'a && (b || a)'");
    assert_member("logicov expr 'p && (q || p)' --short-circuit", "formula", "'a && (b || c)'");
}
END_TEST

START_TEST(the_table_shows_determination_and_pairs)
{
    const char *text = scratch_ok(scratch, "logicov expr 'a && (b || c)' --table");
    assert_holds(text, "   row  a b c  result  determined by\n     1  T T T  true    a\n");
    assert_holds(text, "     4  T F F  false     b c\n");
    assert_holds(text, "  Major clause b\n"
                       "    GACC      (2,4)\n"
                       "    CACC      (2,4)\n"
                       "    RACC      (2,4)\n"
                       "    GICC p=T  (1,3)\n"
                       "    GICC p=F  {5,6}x{7,8}\n"
                       "    RICC p=T  (1,3)\n"
                       "    RICC p=F  (5,7) (6,8)\n");
    text = scratch_ok(scratch, "logicov expr '(a || b) && (c || d)' --table --short-circuit");
    assert_holds(text, "     7  F F - -  false   a b\n");
    assert_holds(text, "    RACC      (1,7) (2,7)\n    GICC p=T  none\n");
    text = scratch_ok(scratch, "logicov expr 'a || b' --table --assume 'a -> b'");
    assert_holds(text, "     2  T F  true    a    (impossible)\n");
    assert_holds(text, "  Major clause a\n    GACC      none\n");
    assert_holds(text, "  Major clause b\n    GACC      (3,4)\n");
}
END_TEST

START_TEST(the_table_is_in_the_json)
{
    assert_member("logicov expr '!p' --table", "table",
                  "{'rows':[{'row':1,'vector':'T','result':false,'determining':['a']},"
                  "{'row':2,'vector':'F','result':true,'determining':['a']}],"
                  "'pairs':[{'clause':'a','gacc':[{'true':[1],'false':[2]}],"
                  "'cacc':[{'true':[1],'false':[2]}],'racc':[{'true':[1],'false':[2]}],"
                  "'gicc_true':[],'gicc_false':[],'ricc_true':[],'ricc_false':[]}]}");
}
END_TEST

START_TEST(a_file_from_windows_reads_like_a_clean_one)
{
    scratch_write(scratch, "where.sql", "\uFEFFWHERE age >= 18\r\n  AND name LIKE 'A%';\r\n");
    assert_member("logicov expr - < where.sql", "clauses",
                  "[{'text':'age >= 18'},{'text':'name LIKE 'A%''}]");
}
END_TEST

START_TEST(a_doubtful_clause_gets_a_note)
{
    scratch_ok(scratch, "logicov expr 'a->b'");
    assert_holds(scratch->err, "read 'a->b' as one clause; for an implication, put spaces");
}
END_TEST

static const char *const refusals[][2] = {
    {"logicov expr 'a ∧ ∨ b'", "column 5: expected a clause before '∨'\n  a ∧ ∨ b\n      ^\n"},
    {"logicov expr", "one formula, in quotes"},
    {"logicov expr a and b", "one formula, in quotes"},
    {"logicov expr 'true or false'", "constant"},
    {"logicov expr a --criterion mcdc", "cacc"},
    {"logicov expr \"$(seq -s ' or ' -f x%g 13)\" --table", "more than 4096 rows"},
    {"logicov expr \"$(seq -s ' or ' -f x%g 17)\" --criterion coc", "more than 65536 tests"},
    {"printf 'a\\0' | logicov expr -", "UTF-16"},
    {"logicov expr 'a || b' --assume 'a->b'", "put spaces around ->"},
    {"yes a | logicov expr -", "longer than"},
    {"logicov expr - < .", "cannot read"},
};

START_TEST(bad_input_gets_one_message_and_status_2)
{
    ck_assert_int_eq(scratch_run(scratch, "%s", refusals[_i][0]), 2);
    assert_holds(scratch->err, refusals[_i][1]);
    ck_assert_str_eq(scratch->out, "");
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests;
    Suite *suite = test_suite_new("logicov expr", &tests);
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, the_words_of_ada_and_sql_have_their_meaning);
    tcase_add_test(tests, clauses_and_constants_are_listed_as_written);
    tcase_add_test(tests, the_reading_and_the_criterion_choose_the_tests);
    tcase_add_test(tests, the_table_shows_determination_and_pairs);
    tcase_add_test(tests, the_table_is_in_the_json);
    tcase_add_test(tests, a_file_from_windows_reads_like_a_clean_one);
    tcase_add_test(tests, a_doubtful_clause_gets_a_note);
    tcase_add_loop_test(tests, bad_input_gets_one_message_and_status_2, 0, G_N_ELEMENTS(refusals));
    return suite;
}
