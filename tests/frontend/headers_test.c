/* Which headers are the project's, and that no marker hides its code. */
#include "base/toolchain.h"
#include "support/expect.h"
#include "support/test.h"

#include <stdbool.h>

#define HEADER                                                                                     \
    "#define EITHER(a, b) ((a) || (b))\n"                                                          \
    "static inline int both(int a, int b) { int unused; return a && b; }\n"
#define LIBRARY "stdio.h stdlib.h string.h assert.h ctype.h math.h setjmp.h"

static const char *const compilers[] = {"gcc", "clang-19"};

static const struct {
    const char *folder;
    const char *setup;
    const char *options;
    /* NULL if the folder is in none. */
    const char *toolchain;
    bool is_measured;
} headers[] = {
    {"include", "true", "-isystem include", NULL, true},
    {"include", "true", "-idirafter include", NULL, true},
    {"fuzzy", "true", "-isystem fuzzy", NULL, true},
    {"include", "printf '#pragma GCC system_header\\n#include <both.h>\\n' >pch.h",
     "-Iinclude -include pch.h -DINCLUDED", NULL, true},
    {"libc/include", "cd libc/include && touch " LIBRARY " ../puts.c", "-isystem libc/include",
     NULL, true},
    {"usr/include", "true", "-isystem usr/include", NULL, true},
    {"lib/vendor/x", "true", "-isystem lib/vendor/x", NULL, false},
    {"s[d]k/usr/include", "true", "'--sysroot=s[d]k'", "s[d]k/usr/include", false},
    {"a[r]m/include", "cd 'a[r]m/include' && touch " LIBRARY, "-isystem 'a[r]m/include'",
     "a[r]m/include", false},
    {"tools/gcc/arm/include", "mkdir -p tools/gcc/lib/gcc/arm/12/include",
     "-isystem tools/gcc/arm/include", "tools/gcc", false},
};

START_TEST(a_header_under_the_root_is_measured_unless_it_is_a_toolchains)
{
    Scratch *scratch = scratch_new();
    g_autofree char *header = g_strconcat(headers[_i].folder, "/both.h", NULL);
    scratch_write(scratch, header, HEADER);
    scratch_write(scratch, "a.c",
                  "#ifndef INCLUDED\n#include <both.h>\n#endif\n"
                  "int main(int n, char **v) { return both(n, !v) + !EITHER(n, v); }\n");
    scratch_ok(scratch, "%s", headers[_i].setup);
    for (size_t i = 0; i < G_N_ELEMENTS(compilers); i++) {
        /* The unused variable draws no warning, as in the plain build. */
        scratch_ok(scratch, "logicov cc %s -Wall -Werror %s -c a.c", compilers[i],
                   headers[_i].options);
        ck_assert_str_eq(scratch->err, "");
        cJSON *report = scratch_json(scratch, "logicov report --format json");
        expect_json(report, "summary.cacc.total", headers[_i].is_measured ? "8" : "0");
        cJSON_Delete(report);
    }
    g_autoptr(Toolchains) toolchains = toolchains_new(scratch->root);
    ck_assert_pstr_eq(toolchains_find(toolchains, header), headers[_i].toolchain);
    scratch_free(scratch);
}
END_TEST

/* Each is two lines. */
static const char *const markers[] = {
    "\n# 1 \"/usr/include/stdio.h\" 1 3 4\n",
    "\n# 1 \"tests/other.h\" 1\n",
    "\n# 7 \"a.c\" 3\n",
    "\n#line 1 \"/usr/include/stdio.h\"\n",
    "\n#line 1 \"<built-in>\"\n",
    "\n# 1 \"<built-in>\" 1\n",
    "# 1 \"/usr/include/x.h\" 1 3\n# 3 \"a.c\" 2\n",
    "\n#/**/ 1 \"/usr/include/\\170.h\" 1 3\n",
};

START_TEST(a_written_marker_hides_nothing)
{
    Scratch *scratch = scratch_new();
    g_autofree char *source =
        g_strconcat(markers[_i], "#define _BOTH(a, b) ((a) && (b))\n#include <ctype.h>\n",
                    "int f(int a, int b) { return _BOTH(a, b); }\n", NULL);
    scratch_write(scratch, "a.c", source);
    for (size_t i = 0; i < G_N_ELEMENTS(compilers); i++) {
        scratch_ok(scratch, "logicov cc %s -w -c a.c", compilers[i]);
        cJSON *report = scratch_json(scratch, "logicov report --format json");
        expect_json(report, "summary.cacc.total", "4");
        expect_json(report, "predicates.0.line", "5");
        cJSON_Delete(report);
    }
    scratch_free(scratch);
}
END_TEST

START_TEST(a_macro_of_the_project_is_measured_wherever_it_is_defined_or_used)
{
    Scratch *scratch = scratch_new();
    scratch_write(scratch, "vendor/table.h", "#define FIND(a, b) (EQUAL(a, b) ? (a) : 0)\n");
    scratch_write(scratch, "a.c",
                  "#include <table.h>\n#define EQUAL(a, b) ((a) && (a) == (b))\n"
                  "int f(int a, int b) { return FIND(a, b) + _EITHER(a, b); }\n");
    scratch_ok(scratch, "logicov cc %s -isystem vendor '-D_EITHER(a,b)=(a||b)' -c a.c",
               compilers[_i]);
    ck_assert_str_eq(
        scratch_ok(scratch, "logicov report --format json | jq -c '[.predicates[].formula]'"),
        "[\"a && b\",\"a || b\"]\n");
    scratch_free(scratch);
}
END_TEST

START_TEST(a_block_in_a_static_initialiser_is_listed)
{
    Scratch *scratch = scratch_new();
    scratch_write(scratch, "a.c",
                  "int (^one)(int) = ^(int x) { return x ? 1 : 2; };\n"
                  "int f(void) {\nstatic int (^two)(int) = ^(int x) { return x && x > 1; };\n"
                  "static int bits = 1 ^ (2 ? 3 : 4); return two(bits); }\n");
    scratch_ok(scratch, "logicov cc clang-19 -fblocks -c a.c");
    ck_assert_str_eq(
        scratch_ok(scratch, "logicov report --format json | jq -c '[.unmeasured[].line]'"),
        "[1,3]\n");
    scratch_free(scratch);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests;
    Suite *suite = test_suite_new("headers", &tests);
    tcase_add_loop_test(tests, a_header_under_the_root_is_measured_unless_it_is_a_toolchains, 0,
                        G_N_ELEMENTS(headers));
    tcase_add_loop_test(tests, a_written_marker_hides_nothing, 0, G_N_ELEMENTS(markers));
    tcase_add_loop_test(tests, a_macro_of_the_project_is_measured_wherever_it_is_defined_or_used, 0,
                        G_N_ELEMENTS(compilers));
    tcase_add_test(tests, a_block_in_a_static_initialiser_is_listed);
    return suite;
}
