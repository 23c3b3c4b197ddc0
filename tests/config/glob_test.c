#include "config/glob.h"
#include "support/test.h"

static const struct {
    const char *glob;
    const char *path;
    bool matches;
} cases[] = {
    {"*.c", "src/deep/a.c", true},      {"gen", "src/gen/a.c", true},
    {"gen/", "src/gen/a.c", true},      {"gen", "src/general.c", false},
    {"/gen", "src/gen/a.c", false},     {"./gen", "gen/a.c", true},
    {"./gen", "src/gen/a.c", false},    {"src/*.c", "src/a.c", true},
    {"src/*.c", "src/deep/a.c", false}, {"src/*.c", "lib/src/a.c", false},
    {"src/*", "src/deep/a.c", true},    {"src/**", "src/deep/a.c", true},
    {"src/**/a.c", "src/a.c", true},    {"src/**/x/a.c", "src/x/x/a.c", true},
    {"**/x/*.h", "src/x/a.c", false},   {"l[a-c]?i.c", "lapi.c", true},
    {"src/a.c/more", "src/a.c", false}, {"*.c", "caf\xe9.c", true},
};

START_TEST(globs_read_as_in_gitignore)
{
    ck_assert_int_eq(glob_matches(cases[_i].glob, cases[_i].path), cases[_i].matches);
}
END_TEST

START_TEST(a_wildcard_names_nothing)
{
    ck_assert(glob_names("src/vendor/**", "vendor"));
    ck_assert(glob_names("fuzz*", "fuzzers"));
    ck_assert(!glob_names("src/*", "vendor"));
}
END_TEST

static char *random_path(GRand *random, const char *const *pieces, int piece_count)
{
    GString *text = g_string_new(NULL);
    for (int names = g_rand_int_range(random, 1, 4); names > 0; names--) {
        for (int count = g_rand_int_range(random, 1, 3); count > 0; count--)
            g_string_append(text, pieces[g_rand_int_range(random, 0, piece_count)]);
        g_string_append(text, names > 1 ? "/" : "");
    }
    return g_string_free(text, FALSE);
}

START_TEST(the_index_finds_what_trying_every_path_does)
{
    static const char *const pieces[] = {"a",  "b",    "ab",   ".c",          "*", "**", "?",
                                         "./", "[ab]", "[]a]", "[[:alpha:]]", "/", "."};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GlobIndex) index = glob_index_new();
    for (int i = 0; i < 200; i++) {
        g_ptr_array_add(paths, random_path(random, pieces, 4));
        glob_index_add(index, paths->pdata[i]);
    }
    for (int round = 0; round < 3000; round++) {
        g_autofree char *glob = random_path(random, pieces, G_N_ELEMENTS(pieces));
        g_autoptr(GArray) found = glob_index_find(index, glob);
        g_autoptr(GArray) wanted = g_array_new(FALSE, FALSE, sizeof(guint));
        for (guint i = 0; i < paths->len; i++) {
            if (glob_matches(glob, paths->pdata[i]))
                g_array_append_val(wanted, i);
        }
        ck_assert_msg(found->len == wanted->len, "%s: %u, not %u", glob, found->len, wanted->len);
        ck_assert(!found->len || !memcmp(found->data, wanted->data, found->len * sizeof(guint)));
    }
}
END_TEST

START_TEST(the_index_tries_few_paths)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GlobIndex) index = glob_index_new();
    for (int i = 0; i < 1000; i++) {
        g_ptr_array_add(paths, g_strdup_printf("src/d%d/h%d.h", i % 30, i));
        glob_index_add(index, paths->pdata[i]);
    }
    guint tried = 0;
    for (int i = 0; i < 1000; i++) {
        g_autofree char *glob = g_strdup_printf("./src/**/*h%d.[ch]", i);
        tried += glob_index_cost(index, glob);
    }
    ck_assert_uint_lt(tried, 40000);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests;
    Suite *suite = test_suite_new("glob", &tests);
    tcase_add_loop_test(tests, globs_read_as_in_gitignore, 0, G_N_ELEMENTS(cases));
    tcase_add_test(tests, a_wildcard_names_nothing);
    tcase_add_test(tests, the_index_finds_what_trying_every_path_does);
    tcase_add_test(tests, the_index_tries_few_paths);
    return suite;
}
