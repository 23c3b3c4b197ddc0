/* Random predicates over 8-bit inputs, against what running them on every input shows. */
#include "support/project.h"
#include "support/test.h"

#include <stdbool.h>

enum { PLAIN_FUNCTIONS = 120, FLOW_FUNCTIONS = 60 };

typedef struct {
    GRand *random;
    /* What an expression may read, and end with NULL. */
    const char *const *operands;
    unsigned label_count;
} Writer;

static int roll(Writer *writer, int sides)
{
    return g_rand_int_range(writer->random, 0, sides);
}

static const char *pick(Writer *writer, const char *const *choices)
{
    return choices[roll(writer, (int)g_strv_length((char **)choices))];
}

#define PICK(writer, ...) pick(writer, (const char *const[]){__VA_ARGS__, NULL})

static const char *number(Writer *writer)
{
    return PICK(writer, "0", "1", "2", "3", "5", "7", "-1", "-3", "127", "128", "255", "-128",
                "4u");
}

/* Each form is defined for all values. */
static void put_value(Writer *writer, GString *out)
{
    const char *first = pick(writer, writer->operands);
    int form = roll(writer, 14);
    if (form >= 3) {
        const char *before = form == 3 ? PICK(writer, "-", "~", "(signed char)", "(unsigned)") : "";
        const char *after =
            form == 4 ? PICK(writer, " % 3", " / 4", " >> 2", " * 3", " & 6", " | 1", " + 1u") : "";
        g_string_append_printf(out, "(%s%s%s)", before, first, after);
        return;
    }
    const char *second = pick(writer, writer->operands);
    const char *sign = PICK(writer, "+", "-", "&", "|", "^");
    g_string_append_printf(out, "%s(%s %s %s)", form ? "" : "(unsigned char)", first, sign, second);
}

static char *clause(Writer *writer)
{
    GString *out = g_string_new(NULL);
    put_value(writer, out);
    if (roll(writer, 8) == 0)
        return g_string_free(out, FALSE);
    g_string_append(out, PICK(writer, " < ", " <= ", " > ", " >= ", " == ", " != "));
    if (roll(writer, 4) == 0)
        put_value(writer, out);
    else
        g_string_append(out, number(writer));
    return g_string_free(out, FALSE);
}

/* `twin` gets the same with each clause in R(), which records its value. Returns the next index. */
static int put_predicate(Writer *writer, GString *out, GString *twin, int first, int count)
{
    if (count == 1) {
        g_autofree char *text = clause(writer);
        const char *sign = roll(writer, 6) ? "" : "!";
        g_string_append_printf(out, "%s(%s)", sign, text);
        g_string_append_printf(twin, "%sR(%d, %s)", sign, first, text);
        return first + 1;
    }
    int left = 1 + roll(writer, count - 1);
    const char *parts[] = {"(", PICK(writer, " && ", " || "), ")"};
    for (int i = 0; i < 3; i++) {
        g_string_append(out, parts[i]);
        g_string_append(twin, parts[i]);
        if (i < 2)
            first = put_predicate(writer, out, twin, first, i ? count - left : left);
    }
    return first;
}

static char *test_text(Writer *writer, int most)
{
    GString *out = g_string_new(NULL);
    g_autoptr(GString) unused = g_string_new(NULL);
    put_predicate(writer, out, unused, 0, 1 + roll(writer, most));
    return g_string_free(out, FALSE);
}

static void put_plain_function(Writer *writer, GString *out, GString *twins, int index)
{
    g_autoptr(GString) start = g_string_new("(signed char a, unsigned char b) { ");
    for (int left = roll(writer, 3); left > 0; left--) {
        g_autofree char *test = test_text(writer, 2);
        g_string_append_printf(
            start, roll(writer, 2) ? "if (%s) return 0; " : "if (!%s) return 0; ", test);
    }
    g_string_append_printf(out, "int f%d%s\n return ", index, start->str);
    g_string_append_printf(twins, "static int f%d%s (void)", index, start->str);
    put_predicate(writer, out, twins, 0, 2 + roll(writer, 3));
    g_string_append(out, "; }\n");
    g_string_append(twins, "; return 1; }\n");
}

static void put_statements(Writer *writer, GString *out, int depth, bool in_loop);

static void put_block(Writer *writer, GString *out, int depth, bool in_loop)
{
    g_string_append(out, "{\n");
    put_statements(writer, out, depth + 1, in_loop);
    g_string_append(out, "}\n");
}

static void put_assignment(Writer *writer, GString *out)
{
    g_string_append(out,
                    PICK(writer, "a", "b", "c", "g", "*p", "*q", "s.low", "s.high", "t[b & 1]"));
    g_string_append(out, PICK(writer, " = ", " += ", " ^= "));
    put_value(writer, out);
    g_string_append(out, ";\n");
}

static void put_switch(Writer *writer, GString *out, int depth, bool in_loop)
{
    g_string_append_printf(out, "switch (%s) {\n", PICK(writer, "a", "b", "*p", "s.low"));
    const char *labels[] = {"case 1:", "case 2:", "default:", "case 0:"};
    for (int i = 0, count = 2 + roll(writer, 3); i < count; i++) {
        g_string_append(out, labels[i]);
        put_block(writer, out, depth, in_loop);
        g_string_append(out, roll(writer, 2) ? "break;\n" : "");
    }
    g_string_append(out, "}\n");
}

/* Every way back spends `fuel`, so each function ends. */
static void put_statement(Writer *writer, GString *out, int depth, bool in_loop)
{
    g_autofree char *test = test_text(writer, 3);
    switch (roll(writer, depth < 2 ? 14 : 9)) {
    case 0:
    case 1:
        put_assignment(writer, out);
        break;
    case 2:
        g_string_append_printf(out, "if (%s) %s;\n", test,
                               in_loop ? PICK(writer, "break", "continue") : "return r");
        break;
    case 3:
        if (roll(writer, 2))
            g_string_append_printf(out, "l%u:;\n", writer->label_count++);
        else
            g_string_append_printf(out, "if (%s && fuel-- > 0) goto l%d;\n", test, roll(writer, 2));
        break;
    case 4:
        g_string_append_printf(out, "r += %s && %s > 2 && ", test,
                               PICK(writer, "bump(p)", "a++", "(b -= 3)", "--*q", "(s.low = a)"));
        g_string_append_printf(out, "%s%s;\n", PICK(writer, "", "!"), test);
        break;
    case 9:
    case 10:
        g_string_append_printf(out, "if (%s) ", test);
        put_block(writer, out, depth, in_loop);
        g_string_append_printf(out, "else r += %s ? 1 : 2;\n", test);
        break;
    case 11:
        g_string_append_printf(out, "while (fuel-- > 0 && %s) ", test);
        put_block(writer, out, depth, true);
        break;
    case 12:
        g_string_append(out, "do ");
        put_block(writer, out, depth, true);
        g_string_append_printf(out, "while (%s && fuel-- > 0);\n", test);
        break;
    case 13:
        put_switch(writer, out, depth, in_loop);
        break;
    default:
        g_string_append_printf(out, "if (%s) r++;\n", test);
    }
}

static void put_statements(Writer *writer, GString *out, int depth, bool in_loop)
{
    for (int left = (depth ? 1 : 4) + roll(writer, 3); left > 0; left--)
        put_statement(writer, out, depth, in_loop);
}

static void put_flow_function(Writer *writer, GString *out, int index)
{
    /* Few operands in each function make for many proofs. */
    const char *operands[3] = {NULL};
    for (int i = 0; i < 2; i++)
        operands[i] =
            PICK(writer, "a", "b", "c", "g", "*p", "*q", "s.low", "s.high", "t[b & 1]", "t[0]");
    writer->operands = operands;
    writer->label_count = 0;
    g_string_append_printf(
        out,
        "int f%d(signed char a, unsigned char b) {\n"
        "int r = 0, fuel = 4; unsigned char c = b, t[2] = {a, b};\n"
        "struct { int low : 3; unsigned high : 5; } s = {a, b};\n"
        "unsigned char *all[] = {&c, &g, t}, *p = all[b %% 3], *q = all[b %% 2];\n"
        "g = a;\n",
        index);
    put_statements(writer, out, 0, false);
    while (writer->label_count < 2)
        g_string_append_printf(out, "l%u:;\n", writer->label_count++);
    g_string_append(out, "return r; }\n");
    writer->operands = NULL;
}

/* Runs each function on every input, and returns the report. */
static cJSON *measure(Scratch *scratch, const GString *source, int count, const char *compiler)
{
    g_autoptr(GString) driver = g_string_new("typedef int F(signed char, unsigned char);\n");
    for (int i = 0; i < count; i++)
        g_string_append_printf(driver, "F f%d;\n", i);
    g_string_append(driver, "int main(void) { for (int i = 0; i < 65536; i++) {\n");
    for (int i = 0; i < count; i++)
        g_string_append_printf(driver, "f%d(i >> 8, i);\n", i);
    g_string_append(driver, "} }\n");
    scratch_write(scratch, "random.c", source->str);
    scratch_write(scratch, "tests/main.c", driver->str);
    scratch_ok(scratch, "logicov cc %s -w random.c tests/main.c -o program && ./program", compiler);
    return scratch_json(scratch, "logicov report --criterion coc --format json | tee report.json");
}

static int combinations(const cJSON *report, const char *what)
{
    const cJSON *summary = cJSON_GetObjectItem(report, "summary");
    return cJSON_GetObjectItem(cJSON_GetObjectItem(summary, "coc"), what)->valueint;
}

static void assert_none_overruled(Scratch *scratch)
{
    ck_assert_str_eq(scratch_ok(scratch, "jq -c '.predicates[] | select(.impossible[]?.overruled)"
                                         " | [.line, .text, .impossible]' report.json | head -n 3"),
                     "");
}

/* A variable that is not shown may have any value that reaches the predicate. */
static const char input_checker[] =
    "static void check(int f(signed char, unsigned char), int a, int b, const char *wanted) {\n"
    "  int reached = 0;\n"
    "  for (int i = a == ANY ? -128 : a; i <= (a == ANY ? 127 : a); i++)\n"
    "    for (int j = b == ANY ? 0 : b; j <= (b == ANY ? 255 : b); j++) {\n"
    "      memset(vector, '-', 4);\n"
    "      if (!f(i, j)) continue;\n"
    "      reached = 1;\n"
    "      if (strncmp(vector, wanted, strlen(wanted))) printf(\"%d %d: not %s\\n\", i, j, "
    "wanted);\n"
    "    }\n"
    "  if (!reached) printf(\"%d %d: %s is not reached\\n\", a, b, wanted);\n"
    "}\n"
    "int main(void) {\n#include \"checks.inc\"\n}\n";

static void assert_inputs_give_vectors(Scratch *scratch, GString *twins)
{
    g_string_prepend(twins, "#include <stdio.h>\n#include <string.h>\n#define ANY 999\n"
                            "static char vector[4];\n"
                            "#define R(i, c) ((vector[i] = (c) ? 'T' : 'F') == 'T')\n");
    scratch_write(scratch, "tests/twins.c", g_string_append(twins, input_checker)->str);
    scratch_write(
        scratch, "checks.jq",
        ".predicates[] | select(.kind == \"expression\") | .function as $f | .tests[] |\n"
        "if .inputs then \"check(\\($f), \\(.inputs.a // \"ANY\"), "
        "\\(.inputs.b // \"ANY\"), \\\"\\(.vector)\\\");\" else \"no inputs in \\($f)\" end");
    scratch_ok(scratch, "logicov analyze random.c --criterion coc --format json |"
                        " jq -r -f checks.jq > tests/checks.inc");
    ck_assert_int_gt(g_ascii_strtoll(scratch_ok(scratch, "wc -l < tests/checks.inc"), NULL, 10),
                     PLAIN_FUNCTIONS);
    ck_assert_str_eq(scratch_ok(scratch, "gcc -w tests/twins.c -o twins && ./twins | head"), "");
}

static guint32 seed(int round)
{
    const char *first = g_getenv("LOGICOV_SEED");
    return (guint32)round + (first ? (guint32)g_ascii_strtoull(first, NULL, 10) : 0);
}

START_TEST(exactly_the_vectors_that_never_occur_are_impossible)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed(_i));
    Writer writer = {random, (const char *const[]){"a", "b", NULL}, 0};
    g_autoptr(GString) source = g_string_new(NULL);
    g_autoptr(GString) twins = g_string_new(NULL);
    for (int i = 0; i < PLAIN_FUNCTIONS; i++)
        put_plain_function(&writer, source, twins, i);
    Scratch *scratch = scratch_new();
    cJSON *report = measure(scratch, source, PLAIN_FUNCTIONS, "gcc -O0");
    assert_none_overruled(scratch);
    ck_assert_str_eq(scratch_ok(scratch, "jq -c '.predicates[] | select(.tests != [])"
                                         " | [.text, .tests]' report.json | head -n 3"),
                     "");
    ck_assert_int_eq(combinations(report, "met"), combinations(report, "total"));
    ck_assert_int_gt(combinations(report, "infeasible"), PLAIN_FUNCTIONS / 2);
    assert_inputs_give_vectors(scratch, twins);
    cJSON_Delete(report);
    scratch_free(scratch);
}
END_TEST

START_TEST(no_proof_is_overruled_across_loops_jumps_and_aliases)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed(_i));
    Writer writer = {random, NULL, 0};
    g_autoptr(GString) source = g_string_new(
        "unsigned char g;\nstatic int bump(unsigned char *p) { g++; return *p += 2; }\n");
    for (int i = 0; i < FLOW_FUNCTIONS; i++)
        put_flow_function(&writer, source, i);
    Scratch *scratch = scratch_new();
    cJSON *report = measure(scratch, source, FLOW_FUNCTIONS, "gcc -O1");
    assert_none_overruled(scratch);
    ck_assert_int_gt(combinations(report, "infeasible"), FLOW_FUNCTIONS);
    cJSON_Delete(report);
    scratch_free(scratch);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = NULL;
    Suite *suite = test_suite_new("random proofs", &tests);
    tcase_add_loop_test(tests, exactly_the_vectors_that_never_occur_are_impossible, 0, 1);
    tcase_add_loop_test(tests, no_proof_is_overruled_across_loops_jumps_and_aliases, 0, 1);
    return suite;
}
