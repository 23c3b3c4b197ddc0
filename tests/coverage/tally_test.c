#include "config/rules.h"
#include "coverage/result/tally.h"
#include "support/test.h"

static uint64_t shortfall(uint64_t met, uint64_t total, const char *percent)
{
    Fraction least;
    ck_assert(percent_parse(percent, &least, NULL));
    return tally_shortfall(&(Tally){.met = met, .total = total}, least.numerator,
                           least.denominator);
}

START_TEST(percentages_are_never_rounded_up)
{
    char text[PERCENT_SIZE];
    ck_assert_str_eq(tally_percent(&(Tally){.met = 2, .total = 3}, text), "66.6%");
    ck_assert_str_eq(tally_percent(&(Tally){.met = UINT64_MAX - 1, .total = UINT64_MAX}, text),
                     "99.9%");
    ck_assert_str_eq(tally_percent(&(Tally){.met = 7, .total = 7}, text), "100.0%");
    ck_assert_str_eq(tally_percent(&(Tally){0}, text), "-");
    ck_assert_str_eq(tally_percent(&(Tally){.not_measured = 1}, text), "n/a");
}
END_TEST

START_TEST(thresholds_are_exact)
{
    ck_assert_uint_eq(shortfall(2, 3, "66.666666666666"), 0);
    ck_assert_uint_eq(shortfall(2, 3, "66.666666666667"), 1);
    /* In doubles, 29 / 100.0 * 100 is less than 29. */
    ck_assert_uint_eq(shortfall(29, 100, "29"), 0);
    ck_assert_uint_eq(shortfall(0, 1000, "87.5%"), 875);
    ck_assert_uint_eq(shortfall(99999, 100000, "100"), 1);
    ck_assert_uint_eq(shortfall(0, 0, "100"), 0);
}
END_TEST

START_TEST(a_threshold_prints_as_typed)
{
    Fraction least;
    ck_assert(percent_parse("7.05", &least, NULL));
    g_autofree char *text = percent_text(least);
    ck_assert_str_eq(text, "7.05%");
}
END_TEST

static const char *const bad[] = {"120", "100.01", "-1", "", "nan", "1e1", "87,5", "0x10", "9 0"};

START_TEST(other_text_is_no_percentage)
{
    ck_assert(!percent_parse(bad[_i], &(Fraction){0}, NULL));
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests;
    Suite *suite = test_suite_new("tally", &tests);
    tcase_add_test(tests, percentages_are_never_rounded_up);
    tcase_add_test(tests, thresholds_are_exact);
    tcase_add_test(tests, a_threshold_prints_as_typed);
    tcase_add_loop_test(tests, other_text_is_no_percentage, 0, G_N_ELEMENTS(bad));
    return suite;
}
