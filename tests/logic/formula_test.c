#include "fixtures.h"
#include "logic/vector.h"

static const char *const texts[][2] = {
    {"x", "a"},
    {"x && (y || !z)", "a && (b || !c)"},
    {"x || y && z", "a || (b && c)"},
    {"x && (y && z) && w", "a && b && c && d"},
    {"not (x and TRUE) or not not false", "!(a && 1) || !!0"},
    {"x -> y -> z", "a -> (b -> c)"},
    {"x <-> y <-> x", "(a <-> b) <-> a"},
    {"x ^ y ^ z", "a ^ b ^ c"},
};

START_TEST(formulas_are_written_in_letters)
{
    g_autoptr(Formula) formula = parse(texts[_i][0], false);
    g_autofree char *text = formula_text(formula);
    ck_assert_str_eq(text, texts[_i][1]);
    g_autoptr(Formula) again = parse(text, false);
    g_autofree char *text_again = formula_text(again);
    ck_assert_str_eq(text_again, text);
}
END_TEST

START_TEST(strict_operators_are_written_as_in_c)
{
    g_autoptr(Formula) formula = formula_new(true);
    const FormulaKind kinds[] = {FORMULA_NOT_EQUAL, FORMULA_STRICT_AND, FORMULA_EQUAL,
                                 FORMULA_STRICT_OR};
    uint32_t left = formula_add(formula, FORMULA_CLAUSE, 0, 0);
    for (uint32_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        left = formula_add(formula, kinds[i], left, formula_add(formula, FORMULA_CLAUSE, i + 1, 0));
    g_autofree char *text = formula_text(formula);
    ck_assert_str_eq(text, "(((a != b) & c) == d) | e");
    ck_assert_uint_eq(formula_path_count(formula), 32);
}
END_TEST

START_TEST(letters_go_on_after_z)
{
    char letter[CLAUSE_LETTER_SIZE];
    ck_assert_str_eq(clause_letter(25, letter), "z");
    ck_assert_str_eq(clause_letter(26, letter), "aa");
    ck_assert_str_eq(clause_letter(27, letter), "ab");
    ck_assert_str_eq(clause_letter(702, letter), "aaa");
    ck_assert_uint_eq(strlen(clause_letter(UINT32_MAX, letter)), CLAUSE_LETTER_SIZE - 1);
}
END_TEST

START_TEST(shapes_compare_by_structure)
{
    g_autoptr(Formula) formula = parse("x && y", true);
    g_autoptr(Formula) same = parse("p > 1 and q", true);
    ck_assert(formula_equal(formula, same));
    ck_assert_uint_eq(formula_hash(formula), formula_hash(same));
    const char *const others[] = {"x && y", "x || y", "x && !y"};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        g_autoptr(Formula) other = parse(others[i], i > 0);
        ck_assert(!formula_equal(formula, other));
        ck_assert_uint_ne(formula_hash(formula), formula_hash(other));
    }
}
END_TEST

START_TEST(vectors_and_rows_are_listed_within_limits)
{
    g_autoptr(Formula) formula = parse("a && (b || c)", true);
    g_autoptr(VectorSet) vectors = formula_vectors(formula, 4);
    assert_vectors(vectors, "F-- TFF TFT TT-");
    ck_assert_ptr_null(formula_vectors(formula, 3));
    g_autoptr(VectorSet) rows = vector_rows("-F-", 4);
    assert_vectors(rows, "FFF FFT TFF TFT");
    ck_assert_ptr_null(vector_rows("-F-", 3));
    ck_assert(!vector_is_valid(formula, "F-"));
    ck_assert(!vector_is_valid(formula, "Fx-"));
}
END_TEST

START_TEST(sets_stay_sorted_and_match_patterns)
{
    g_autoptr(Formula) formula = parse("a && b", true);
    g_autoptr(VectorSet) set = vectors_of(formula, "TT F- TF TT F-");
    g_autoptr(VectorSet) copy = vector_set_copy(set);
    ck_assert(vector_set_add(set, "*F"));
    assert_vectors(copy, "F- TF TT");
    ck_assert(vector_set_matches(set, "FF"));
    ck_assert(!vector_set_matches(set, "FT"));
    ck_assert(!vector_set_has(set, "FF"));
    ck_assert(!vector_set_has(NULL, "FF"));
}
END_TEST

START_TEST(criteria_are_found_in_any_case)
{
    Criterion criterion;
    ck_assert(criterion_from_name("CoC", &criterion));
    ck_assert_int_eq(criterion, CRITERION_COC);
    ck_assert(!criterion_from_name("mcdc", &criterion));
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests;
    Suite *suite = test_suite_new("formulas", &tests);
    tcase_add_loop_test(tests, formulas_are_written_in_letters, 0, G_N_ELEMENTS(texts));
    tcase_add_test(tests, strict_operators_are_written_as_in_c);
    tcase_add_test(tests, letters_go_on_after_z);
    tcase_add_test(tests, shapes_compare_by_structure);
    tcase_add_test(tests, vectors_and_rows_are_listed_within_limits);
    tcase_add_test(tests, sets_stay_sorted_and_match_patterns);
    tcase_add_test(tests, criteria_are_found_in_any_case);
    return suite;
}
