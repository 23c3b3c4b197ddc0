#include "generate/contract/contract.h"
#include "support/test.h"

static const char *const translations[][2] = {
    {"ensures \\result >= lo;", "r >= lo"},
    {"ensures lo <= \\result < hi;", "(lo <= r && r < hi)"},
    {"ensures a ==> b ==> c;", "(!(a) || ((!(b) || (c))))"},
    {"ensures a || b <==> c;", "(!(a || b) == !(c))"},
    {"ensures named: f(x << 1, s[i]) != ';'; // why;", "f(x << 1, s[i]) != ';'"},
    {"\r\n  @ ensures p->n\r\n  @   == \\old(p->n) + 1;\r\n  @", "p->n == old_1 + 1"},
    {"ensures \\exists int i; 0 < i && i <= n && a[i];",
     "EXISTS(i, (0) + 1, (n) + 1, 0 < i && i <= n && a[i])"},
    {"ensures \\forall integer i, j; 0 <= i < j < n ==> a[i];",
     "FORALL(i, 0, n, FORALL(j, (i) + 1, n, (!((0 <= i && (i < j && j < n))) || (a[i]))))"},
};

START_TEST(acsl_becomes_c)
{
    g_autoptr(Contract) contract = contract_parse(translations[_i][0], "r");
    ck_assert_uint_eq(contract->skipped->len, 0);
    ck_assert_uint_eq(contract->promises->len, 1);
    ck_assert_str_eq(condition_at(contract->promises, 0)->code, translations[_i][1]);
}
END_TEST

static const char *const outside[][2] = {
    {"assigns x;", "only requires and ensures"},
    {"requires \\result > 0;", "\\result has no meaning before the call"},
    {"ensures \\at(x, Pre) > 0;", "\\at is outside the subset"},
    {"ensures \\forall int i; a[i] > 0;", "i needs a range"},
    {"ensures \\forall real x; 0 < x < 1 ==> x;", "one integer type"},
    {"ensures x = 1;", "'=' is outside the subset"},
    {"ensures (x > ;", "a bracket is not closed"},
    {"ensures x &&;", "an operand is missing"},
    {"behavior b: assumes x; ensures y;", "behaviors are outside the subset"},
};

START_TEST(the_rest_is_named_and_skipped)
{
    g_autoptr(Contract) contract = contract_parse(outside[_i][0], "r");
    ck_assert(contract_is_empty(contract));
    ck_assert_uint_gt(contract->skipped->len, 0);
    const char *sentence = contract->skipped->pdata[0];
    ck_assert_msg(strstr(sentence, outside[_i][1]), "%s", sentence);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests;
    Suite *suite = test_suite_new("contract", &tests);
    tcase_add_loop_test(tests, acsl_becomes_c, 0, G_N_ELEMENTS(translations));
    tcase_add_loop_test(tests, the_rest_is_named_and_skipped, 0, G_N_ELEMENTS(outside));
    return suite;
}
