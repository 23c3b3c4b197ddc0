/* __builtin_constant_p in real builds, and what GCC prints for #embed and <tgmath.h>. */
#include "support/expect.h"
#include "support/test.h"

#include <glib.h>

/* The program does not link if a probe keeps the compiler from settling a test. */
static const char relies_on_folding[] =
    "#define CP __builtin_constant_p\n"
    "#define BUG_ON(x) do { if (x) missing(); } while (0)\n"
    "#define SURELY(x) (CP(x) && (x))\n"
    "#define BIT(n, p) (CP(n) && (p) != 0 && CP(*(p)) ? *(p) >> (n) & 1 : slow(n, p))\n"
    "void missing(void); int printf(const char *, ...);\n"
    "static int slow(int n, const long *p) { return *p >> n & 1; }\n"
    "static inline __attribute__((always_inline)) int size(int n, int x) {\n"
    "    BUG_ON(SURELY(n > 8));\n"
    "    if (CP(n) && x > 0) return 1;\n"
    "    return CP(n) ? n < 4 ? 2 : 3 : 4;\n"
    "}\n"
    "int main(int count, char **words) {\n"
    "    long known = 8, unknown = count;\n"
    "    if (count > 0 && CP(count)) missing();\n"
    "    if (words && CP(count)) missing();\n"
    "    if (CP(count) && words) missing();\n"
    "    if (0 && words && CP(1)) missing();\n"
    "    printf(\"%d %d %d \", size(3, count), size(5, -count), size(count, count));\n"
    "    printf(\"%ld %ld %d\\n\", BIT(3, &known), BIT(0, &unknown), CP(known));\n"
    "}\n";

static const char *const builds[] = {"gcc -O0", "gcc -O2", "clang-19 -O2"};

START_TEST(probes_change_no_answer_of_constant_p)
{
    Scratch *scratch = scratch_new();
    scratch_write(scratch, "a.c", relies_on_folding);
    g_autofree char *plain = g_strdup(scratch_ok(scratch, "%s -w a.c && ./a.out", builds[_i]));
    ck_assert_str_eq(scratch_ok(scratch, "logicov cc %s -w a.c && ./a.out", builds[_i]), plain);
    ck_assert_str_eq(
        scratch_ok(scratch, "logicov report --format json | jq -c '[.predicates[].clauses[].text,"
                            " .unmeasured[], (.predicates[].impossible[]? | select(.overruled))]'"),
        "[\"x > 0\",\"words\",\"words\",\"words\"]\n");
    scratch_free(scratch);
}
END_TEST

#define GUARDED "{ if (__builtin_constant_p(n)) return x ? 1 : 2; return 0; }\n"
#define CALLER "int g(int x) { return f(3, x); }\n"

static const struct {
    const char *source;
    const char *options;
    const char *infeasible;
} guards[] = {
    {"int f(int n, int x) " GUARDED CALLER, "-O0", "2"},
    {"int f(int n, int x) " GUARDED CALLER, "-O2", "0"},
    {"#pragma GCC optimize(2)\nint f(int n, int x) " GUARDED CALLER, "-O0", "0"},
    {"int f(int, int);\nint f(int n, int x) " GUARDED, "-O2", "2"},
    {"int f(int n, int x) " GUARDED, "-O2 -flto", "0"},
    {"static int f(int n, int x) " GUARDED, "-O2", "0"},
    {"__attribute__((noinline)) int f(int n, int x) " GUARDED CALLER, "-O2", "2"},
    {"__attribute__((noinline)) int f(int n, int x) " GUARDED CALLER, "-O3", "0"},
    {"int f(int n, int x) { n = 3; " GUARDED "}", "-O2", "0"},
    {"int f(int n, int x) { for (;; n = 3) if (__builtin_constant_p(n)) return x ? 1 : 2; }", "-O2",
     "0"},
    {"int f(int x) { return __builtin_constant_p(3) ? 0 : x ? 1 : 2; }", "-O2", "2"},
};

START_TEST(guarded_code_is_infeasible_only_if_no_run_reaches_it)
{
    Scratch *scratch = scratch_new();
    scratch_write(scratch, "a.c", guards[_i].source);
    g_autofree char *command =
        g_strconcat("logicov analyze a.c --format json -- ", guards[_i].options, NULL);
    cJSON *report = scratch_json(scratch, command);
    expect_json(report, "summary.cacc.infeasible", guards[_i].infeasible);
    cJSON_Delete(report);
    scratch_free(scratch);
}
END_TEST

START_TEST(type_generic_math_is_measured)
{
    Scratch *scratch = scratch_new();
    scratch_write(scratch, "a.c",
                  "#include <tgmath.h>\n"
                  "int f(float a, double complex z, int n) {\n"
                  "return ceil(fabs(n ? a : 1)) > 0.5 && fabs(z) < ldexp(a, n) &&\n"
                  "       sizeof sqrt(a) == sizeof a; }\n"
                  "int main(void) { return !f(2, 1, 1); }\n");
    scratch_ok(scratch, "logicov cc gcc a.c -lm && ./a.out");
    ck_assert_str_eq(
        scratch_ok(scratch, "logicov report --format json | jq -c '[.predicates[].clauses[].text,"
                            " .unmeasured[], .summary.cacc.infeasible, .summary.cacc.met]'"),
        "[\"ceil(fabs(n ? a : 1)) > 0.5\",\"fabs(z) < ldexp(a, n)\","
        "\"sizeof sqrt(a) == sizeof a\",\"n\",0,4]\n");
    scratch_free(scratch);
}
END_TEST

/* The compilers at hand lack #embed, so a script prints it as GCC 15 does. */
START_TEST(embedded_bytes_are_counted)
{
    static const size_t sizes[] = {100, 1 << 19};
    Scratch *scratch = scratch_new();
    scratch_write(scratch, "a.c",
                  "static const char d[] = {\nEMBEDDED\n};\n"
                  "int f(int i) { return i == 102 && i == sizeof d; }\n");
    g_autofree char *script =
        g_strdup_printf("#!/bin/sh\n"
                        "{ printf '1,\\n# 2 \"a.c\"\\n#embed \".\" __gnu__::__base64__( \\\\\\n'\n"
                        "  head -c %zu /dev/zero | base64 | sed 's/.*/\"&\" \\\\/'\n"
                        "  printf ')\\n# 2 \"a.c\"\\n,2\\n'; } >embed.txt\n"
                        "gcc \"$@\" | sed -e '/^EMBEDDED/{r embed.txt' -e 'd}'\n",
                        sizes[_i]);
    scratch_write(scratch, "gcc15", script);
    scratch_ok(scratch, "chmod +x gcc15");
    cJSON *report = scratch_json(scratch, "CC=$PWD/gcc15 logicov analyze a.c --format json");
    expect_json(report, "predicates.0.line", "4");
    /* The length of the large one is not known. */
    expect_json(report, "predicates.0.impossible.0.pattern", _i == 0 ? "TF" : "absent");
    cJSON_Delete(report);
    scratch_free(scratch);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests;
    Suite *suite = test_suite_new("built-ins", &tests);
    tcase_add_loop_test(tests, probes_change_no_answer_of_constant_p, 0, G_N_ELEMENTS(builds));
    tcase_add_loop_test(tests, guarded_code_is_infeasible_only_if_no_run_reaches_it, 0,
                        G_N_ELEMENTS(guards));
    tcase_add_test(tests, type_generic_math_is_measured);
    tcase_add_loop_test(tests, embedded_bytes_are_counted, 0, 2);
    return suite;
}
