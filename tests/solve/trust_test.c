/* No option, pragma or floating-point mode makes a proof false, and ordinary ones cost none. */
#include "frontend/tokens/option_effects.h"
#include "support/expect.h"
#include "support/measured.h"
#include "support/test.h"

#include "coverage/code/old_notes.h"

#define PROVED "int proved(int x) { return x > 10 && x > 5; }\n"
#define SIZE(type, size) "int f(int x) { return x == 0 && x + sizeof(" type ") == " size "; }\n"
#define DERIVED "struct base { int id; }; struct derived { struct base; int z; };\n"
#define FLUSH "#include <xmmintrin.h>\nvoid flush(void) { _mm_setcsr(_mm_getcsr() | 0x8040); }\n"

/* With each, f(0) returns 1, which libclang alone would not think. */
static const struct {
    const char *compiler;
    const char *source;
    /* What the reason for withholding proofs starts with, or NULL if there is none. */
    const char *reason;
} surprises[] = {
    {"gcc -fexec-charset=ISO-8859-1", SIZE("\"\xc2\xb0\"", "2"), "-fexec-charset"},
    {"gcc -fexec-charset=IBM1047", "int f(int x) { return !x && 'a' != 97; }", "-fexec-charset"},
    {"gcc -fplan9-extensions", DERIVED SIZE("struct derived", "8"), "-fplan9"},
    {"gcc -fplan9-extensions", DERIVED "int f(int x) { return sizeof(struct derived) > 4 && !x; }",
     "-fplan9"},
    {"gcc -specs=plan9.specs", DERIVED SIZE("struct derived", "8"), "-specs=plan9.specs"},
    {"tcc", DERIVED SIZE("struct derived", "8"), "a compiler other"},
    {"gcc", "#pragma GCC optimize(\"O1,short-enums\")\nenum e { A };\n" SIZE("enum e", "1"),
     "#pragma GCC optimize(\"short-enums\")"},
    {"gcc", "_Pragma(\"GCC optimize \\\"-fshort-enums\\\"\")\nenum e { A };\n" SIZE("enum e", "1"),
     "#pragma GCC optimize"},
    {"gcc -fshort-wchar -fno-short-wchar", "int f(int x) { return !x && sizeof L'a' == 4; }", NULL},
    {"gcc -fsingle-precision-constant", "int f(int x) { return !x && 0.1 == 0.1f; }", "-fsingle"},
    {"gcc -fpack-struct",
     "struct s { char c; int i __attribute__((aligned(8))); };\n" SIZE("struct s", "16"),
     "-fpack-struct"},
    {"gcc", "struct s { char c;\n#pragma pack(1)\nint i; };\n" SIZE("struct s", "5"),
     "#pragma pack"},
#ifdef __x86_64__
    {"gcc -mms-bitfields",
     "union u { char c : 2; int i : 3; };\n" SIZE("struct { char c; union u u; }", "8"),
     "-mms-bitfields"},
    {"gcc",
     "union __attribute__((ms_struct)) u { char c : 2; int i : 3; };\n" SIZE(
         "struct { char c; union u u; }", "8"),
     "the attribute ms_struct"},
    {"gcc -mms-bitfields",
     "struct __attribute__((gcc_struct)) s { char c : 1; int i : 1; };\n" SIZE("struct s", "4"),
     "the attribute gcc_struct"},
    {"gcc", FLUSH "int f(int x) { float v = x; flush(); return v == 0 && v >= 1e-40f; }",
     "the processor"},
    {"gcc",
     FLUSH "float tiny = 1e-40f;\n"
           "int f(int x) { float v = tiny; if (v == 0) return 0; flush(); return v == 0 ? 1 : 0; }",
     NULL},
#endif
};

static const Predicate *last_predicate(const Store *store)
{
    const GArray *predicates = g_array_index(store->units, StoredUnit, 0).unit->predicates;
    return &g_array_index(predicates, Predicate, predicates->len - 1);
}

START_TEST(what_a_configuration_can_do_is_not_called_impossible)
{
    Scratch *scratch = scratch_new();
    g_autofree char *source =
        g_strconcat(surprises[_i].source, "\nint main(void) { return f(0) != 1; }\n", NULL);
    scratch_write(scratch, "f.c", source);
    scratch_write(scratch, "plan9.specs", "*cc1:\n+ %{!r:-fplan9-extensions}\n");
    scratch_ok(scratch, "logicov cc %s -w f.c && ./a.out", surprises[_i].compiler);
    ck_assert_str_eq(
        scratch_ok(scratch, "logicov report --format json | jq -c '[.predicates[].impossible[]?,"
                            " .unmeasured[], .summary.cacc.infeasible]'"),
        "[0]\n");
    Store *store = measured_store(scratch, STORE_TOTALS);
    const char *withheld = last_predicate(store)->withheld;
    const char *reason = surprises[_i].reason;
    ck_assert_msg(reason ? withheld && g_str_has_prefix(withheld, reason) : !withheld, "%s",
                  withheld ? withheld : "nothing was withheld");
    store_free(store);
    scratch_free(scratch);
}
END_TEST

#define SMALL_ENUM "enum e { A };\n" SIZE("enum e", "1")
#define PACKED "struct s { char c; int i; };\n" SIZE("struct s", "5")

/* As above, where the compiler is a script that is called with -fshort-wchar. */
static const struct {
    const char *script;
    const char *source;
    bool keeps_proofs;
} wrappers[] = {
    {"exec gcc -fshort-enums \"$@\"", SMALL_ENUM, true},
    {"exec gcc \"$@\" -fpack-struct", PACKED, true},
    {"exec gcc -fpack-struct \"$@\" 2>&1", PACKED, true},
    {"[ $1 = -fshort-wchar ] && shift; exec gcc \"$@\"", SIZE("L'a'", "4"), true},
    {"exec gcc -fplan9-extensions \"$@\"", DERIVED SIZE("struct derived", "8"), false},
    {"exec gcc -fexec-charset=ISO-8859-1 \"$@\"", SIZE("\"\xc2\xb0\"", "2"), false},
    {"exec gcc -fshort-enums \"$@\" 2>/dev/null", SMALL_ENUM, false},
    {"exec clang-19 \"-DQ='\\\\\\\" #'\" -fshort-enums -Wl,-z,relro \"$@\"", SMALL_ENUM, true},
    {"exec clang-19 \"$@\" -Xclang -fpack-struct=1", PACKED, true},
    {"CCC_OVERRIDE_OPTIONS='#+-fshort-enums' exec clang-19 \"$@\"", SMALL_ENUM, true},
};

START_TEST(the_options_of_a_wrapper_script_count)
{
    Scratch *scratch = scratch_new();
    g_autofree char *source =
        g_strconcat(PROVED, wrappers[_i].source, "int main(void) { return f(0) != 1; }\n", NULL);
    g_autofree char *script = g_strconcat("#!/bin/sh\n", wrappers[_i].script, "\n", NULL);
    scratch_write(scratch, "f.c", source);
    scratch_write(scratch, "clang", script);
    scratch_ok(scratch, "chmod +x clang && logicov cc ./clang -fshort-wchar -w f.c && ./a.out");
    ck_assert_str_eq(scratch_ok(scratch,
                                "logicov report --format json | jq -c '[.predicates[]"
                                " | .impossible[]?.overruled == true] | [length > 0, any]'"),
                     wrappers[_i].keeps_proofs ? "[true,false]\n" : "[false,false]\n");
    scratch_free(scratch);
}
END_TEST

static const struct {
    const char *compiler;
    const char *heading;
} ordinary[] = {
    {"gcc -g3 -O2 -Wall -std=c11 -pthread -fPIC -fvisibility=hidden -flto=auto -ffat-lto-objects "
     "-fstack-protector-strong -fstack-clash-protection -ffile-prefix-map=/a=. -specs=pie.specs "
     "-Wp,-U_FORTIFY_SOURCE,-D_FORTIFY_SOURCE=2 -fexec-charset=UTF-8",
     "#include <stdio.h>\n"},
    {"gcc -Os -fshort-wchar -funsigned-char -fno-common -fno-PIE -fno-strict-aliasing -fwrapv "
     "-fno-delete-null-pointer-checks -fno-allow-store-data-races -ftrivial-auto-var-init=zero "
     "-fconserve-stack -falign-functions=16 -fno-asynchronous-unwind-tables -ffreestanding",
     "#pragma GCC diagnostic ignored \"-Wall\"\n#pragma pack(push, 1)\n"},
    {"arm-none-eabi-gcc -mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16", ""},
    {"clang-19 -Ofast -fsanitize=address -fcolor-diagnostics -mllvm -inline-threshold=9", ""},
    {"gcc", "#pragma GCC optimize(\"O3\", \"no-tree-vectorize\")\n"
            "__attribute__((optimize(2), target(\"default\"))) void g(void);\n"},
#ifdef __x86_64__
    {"gcc -march=native -mavx2 -mno-red-zone -fcf-protection", "#include <immintrin.h>\n"},
#endif
};

START_TEST(an_ordinary_build_keeps_its_proofs)
{
    Scratch *scratch = scratch_new();
    g_autofree char *source = g_strconcat(ordinary[_i].heading, PROVED, NULL);
    scratch_write(scratch, "f.c", source);
    scratch_write(scratch, "pie.specs", "*cc1_options:\n+ %{!r:%{!fpie:%{!fno-pic:-fPIE}}}\n");
    scratch_ok(scratch, "logicov cc %s -w -c f.c", ordinary[_i].compiler);
    cJSON *report = scratch_json(scratch, "logicov report --format json");
    expect_json(report, "summary.cacc.infeasible", "1");
    cJSON_Delete(report);
    scratch_free(scratch);
}
END_TEST

START_TEST(an_option_is_unknown_unless_it_is_listed)
{
    static const char *const unknown[] = {"-fnew-thing",
                                          "-mnew-thing",
                                          "-fsso-struct=big-endian",
                                          "-fplugin=a.so",
                                          "--config=a.cfg",
                                          "-wrapper",
                                          "-miamcu",
                                          "-fwide-exec-charset=UTF-16",
                                          "-fcond-mismatch"};
    for (size_t i = 0; i < G_N_ELEMENTS(unknown); i++)
        ck_assert_msg(option_effect(unknown[i]) == OPTION_UNKNOWN, "%s", unknown[i]);
    ck_assert_int_eq(option_effect("-malign-double"), OPTION_CHANGES_LAYOUT);
    ck_assert_int_eq(option_effect("-fno-signed-zeros"), OPTION_CHANGES_FLOATS);
    ck_assert_int_eq(option_effect("-fsigned-zeros"), OPTION_HARMLESS);
    ck_assert_int_eq(option_effect("-fplugin=./scripts/stackleak_plugin.so"), OPTION_HARMLESS);
}
END_TEST

/* The first makes `c < 0` possible, and the second does not. */
static const char *const configurations[][2] = {
    {"-DT=char -fsigned-char", "-DT=char -funsigned-char"},
    {"-isystem vendor/signed", "-isystem vendor/unsigned"},
};

START_TEST(configurations_share_no_proofs)
{
    Scratch *scratch = scratch_new();
    scratch_write(scratch, "vendor/signed/t.h", "typedef int T;\n");
    scratch_write(scratch, "vendor/unsigned/t.h", "typedef unsigned T;\n");
    scratch_write(scratch, "a.c",
                  "#ifndef T\n#include <t.h>\n#endif\nint f(T c) { return c < 0 ? 1 : 0; }\n"
                  "int main(void) { return f(1); }\n");
    for (int i = 0; i < 2; i++)
        scratch_ok(scratch, "logicov cc gcc %s a.c -o p%d && ./p%d",
                   configurations[_i / 2][(_i + i) % 2], i, i);
    cJSON *report = scratch_json(scratch, "logicov report --format json");
    expect_json(report, "summary.cacc.met", "1");
    expect_json(report, "summary.cacc.total", "2");
    cJSON_Delete(report);
    scratch_free(scratch);
}
END_TEST

/* What an old unit says of its build, and how its source starts. */
static const struct {
    const char *compiler;
    const char *flags;
    const char *heading;
    bool is_kept;
} old_builds[] = {
    {"gcc 12.2.0", "-O2 '-DA=a b'", "#ifdef _MSC_VER\n#pragma intrinsic(abs)\n#endif\n", true},
    {"clang 19.1.7", "", "#pragma once\n#pragma GCC diagnostic push\n", true},
    {"gcc 12.2.0", "-O2 -fplan9-extensions", "", false},
    {"gcc 12.2.0", "-malign-double", "", false},
    {"gcc 12.2.0", "-fpack-struct", "", false},
    {"gcc 12.2.0", "-frounding-math", "", false},
    {"tcc 0.9.27", "", "", false},
    {"gcc 12.2.0", "", "#pragma GCC optimize \"short-enums\"\n", false},
    {"gcc 12.2.0", "", "__attribute__((optimize(\"fast-math\"))) void g(void);\n", false},
};

START_TEST(old_notes_are_held_to_the_same_checks)
{
    Scratch *scratch = scratch_new();
    scratch_write(scratch, "f.c", "int f(float x) { return x > 10 && x > 5; }\n");
    scratch_ok(scratch, "logicov cc gcc -c f.c");
    Store *store = measured_store(scratch, STORE_TOTALS);
    Unit *unit = g_array_index(store->units, StoredUnit, 0).unit;
    g_clear_pointer(&g_array_index(unit->files, SourceFile, 0).skipped, g_array_unref);
    unit->compiler = old_builds[_i].compiler;
    unit->flags = old_builds[_i].flags;
    scratch_write(scratch, "f.c", old_builds[_i].heading);
    old_notes_check(unit, scratch->root);
    ck_assert_int_eq(last_predicate(store)->problem != NULL, old_builds[_i].is_kept);
    ck_assert_int_eq(last_predicate(store)->withheld == NULL, old_builds[_i].is_kept);
    store_free(store);
    scratch_free(scratch);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests;
    Suite *suite = test_suite_new("trust", &tests);
    tcase_add_loop_test(tests, what_a_configuration_can_do_is_not_called_impossible, 0,
                        G_N_ELEMENTS(surprises));
    tcase_add_loop_test(tests, the_options_of_a_wrapper_script_count, 0, G_N_ELEMENTS(wrappers));
    tcase_add_loop_test(tests, an_ordinary_build_keeps_its_proofs, 0, G_N_ELEMENTS(ordinary));
    tcase_add_test(tests, an_option_is_unknown_unless_it_is_listed);
    tcase_add_loop_test(tests, configurations_share_no_proofs, 0, 2 * G_N_ELEMENTS(configurations));
    tcase_add_loop_test(tests, old_notes_are_held_to_the_same_checks, 0, G_N_ELEMENTS(old_builds));
    return suite;
}
