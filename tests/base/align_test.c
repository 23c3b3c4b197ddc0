#include "base/align.h"
#include "support/test.h"

enum { MAX_LENGTH = 24 };

static uint32_t longest_common(Sequence a, Sequence b)
{
    uint32_t table[MAX_LENGTH + 1][MAX_LENGTH + 1] = {{0}};
    for (uint32_t i = 1; i <= a.count; i++)
        for (uint32_t j = 1; j <= b.count; j++)
            table[i][j] = a.hashes[i - 1] == b.hashes[j - 1]
                              ? table[i - 1][j - 1] + 1
                              : MAX(table[i - 1][j], table[i][j - 1]);
    return table[a.count][b.count];
}

/* Fails the test unless the matches are equal elements in order. */
static uint32_t count_matches(Sequence before, Sequence now, bool backwards)
{
    g_autofree uint32_t *matches = align(before, now, backwards);
    uint32_t count = 0;
    for (uint32_t i = 0, next = 0; i < now.count; i++) {
        if (matches[i] == NO_MATCH)
            continue;
        ck_assert(matches[i] >= next && matches[i] < before.count);
        ck_assert(before.hashes[matches[i]] == now.hashes[i]);
        next = matches[i] + 1;
        count++;
    }
    return count;
}

START_TEST(matches_are_a_longest_common_subsequence)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 2000; round++) {
        uint64_t hashes[2][MAX_LENGTH];
        Sequence sequences[2];
        for (int side = 0; side < 2; side++) {
            sequences[side] =
                (Sequence){hashes[side], (uint32_t)g_rand_int_range(random, 0, MAX_LENGTH)};
            for (int i = 0; i < MAX_LENGTH; i++)
                hashes[side][i] = (uint64_t)g_rand_int_range(random, 0, 2 + round % 7);
        }
        ck_assert_uint_eq(count_matches(sequences[0], sequences[1], round % 2),
                          longest_common(sequences[0], sequences[1]));
    }
}
END_TEST

START_TEST(past_the_limit_only_the_ends_match)
{
    enum { COUNT = 6000, END = 10 };
    static uint64_t before[COUNT];
    static uint64_t now[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        before[i] = i;
        now[i] = i < END || i >= COUNT - END ? i : COUNT - 1 - i;
    }
    ck_assert_uint_eq(count_matches((Sequence){before, COUNT}, (Sequence){now, COUNT}, false),
                      END + END);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests;
    Suite *suite = test_suite_new("align", &tests);
    tcase_add_test(tests, matches_are_a_longest_common_subsequence);
    tcase_add_test(tests, past_the_limit_only_the_ends_match);
    return suite;
}
