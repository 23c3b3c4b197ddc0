/* Holds the tables of options against what GCC and Clang say of their own. */
#include "driver/command_line.h"
#include "support/project.h"
#include "support/test.h"

enum { MOST_VALUES = 3 };

static const struct {
    const char *name;
    /* Prints each option on a line. */
    const char *list;
    /* The compiler complains of each word that starts so, unless an option takes it. */
    const char *marker;
    /* Options that end the call, or change how it complains. */
    const char *left_out;
} compilers[] = {
    {"gcc", "gcc --completion=-", "-ftls-model=marker", "=| |fatal-errors|diagnostics-"},
    {"clang-19", "clang-19 --autocomplete=- | cut -f1", "marker", "^--$|fatal-errors"},
};

static CommandLine *parse(const char *line)
{
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    return command_line_parse((const char *const *)words, NULL);
}

static GPtrArray *list_options(Scratch *scratch, int compiler, GStringChunk *strings)
{
    g_auto(GStrv) lines = g_strsplit(scratch_ok(scratch, "%s", compilers[compiler].list), "\n", -1);
    g_autoptr(GRegex) left_out = g_regex_new(compilers[compiler].left_out, 0, 0, NULL);
    GPtrArray *options = g_ptr_array_new();
    for (char **line = lines; *line; line++) {
        if (**line == '-' && !g_regex_match(left_out, *line, 0, NULL) &&
            option_describe(*line, strings).role != ROLE_STAGE)
            g_ptr_array_add(options, g_string_chunk_insert(strings, *line));
    }
    return options;
}

/* One call has every option, each followed by markers. Returns how many of them each took. */
static unsigned *count_values(Scratch *scratch, int compiler, const GPtrArray *options)
{
    g_autoptr(GString) words = g_string_new(NULL);
    unsigned *counts = g_new(unsigned, options->len);
    for (guint i = 0; i < options->len; i++) {
        counts[i] = MOST_VALUES;
        g_string_append_printf(words, "%s\n", (char *)options->pdata[i]);
        for (int j = 0; j < MOST_VALUES; j++)
            g_string_append_printf(words, "%s%u_%d\n", compilers[compiler].marker, i, j);
    }
    scratch_write(scratch, "words", words->str);
    scratch_run(scratch,
                "LC_ALL=C %s @words 2>&1 | sed -n \"s/.*\\(TLS model\\|no such file or "
                "directory:\\) 'marker\\([0-9]*\\)_.*/\\2/p\"",
                compilers[compiler].name);
    g_auto(GStrv) numbers = g_strsplit(g_strchomp(scratch->out), "\n", -1);
    for (char **number = numbers; *number; number++)
        counts[g_ascii_strtoull(*number, NULL, 10)]--;
    return counts;
}

/* The compiler is asked about the unknown ones, so the table must only never be wrong. */
START_TEST(each_option_takes_as_many_words_as_the_compiler_gives_it)
{
    Scratch *scratch = scratch_new();
    g_autoptr(GStringChunk) strings = g_string_chunk_new(1024);
    g_autoptr(GPtrArray) options = list_options(scratch, _i, strings);
    ck_assert_uint_gt(options->len, 2000);
    g_autofree unsigned *counts = count_values(scratch, _i, options);
    g_autoptr(GString) wrong = g_string_new(NULL);
    for (guint i = 0; i < options->len; i++) {
        CompilerOption option = option_describe(options->pdata[i], strings);
        if (option.knowledge != OPTION_UNKNOWN && option.values != counts[i])
            g_string_append_printf(wrong, " %s:%u", (char *)options->pdata[i], counts[i]);
    }
    ck_assert_msg(wrong->len == 0, "%s takes other counts of words:%.2000s", compilers[_i].name,
                  wrong->str);
    scratch_free(scratch);
}
END_TEST

START_TEST(each_long_option_has_the_role_of_the_one_that_gcc_calls_the_same)
{
    Scratch *scratch = scratch_new();
    g_autoptr(GStringChunk) strings = g_string_chunk_new(1024);
    g_auto(GStrv) words = g_strsplit_set(
        scratch_ok(scratch, "LC_ALL=C COLUMNS=300 gcc --help=c --help=common | "
                            "sed -n 's/^  \\(--[a-z-]*\\) .*Same as \\(-[^ ]*\\)\\.$/\\1 \\2/p'"),
        " \n", -1);
    ck_assert_uint_gt(g_strv_length(words), 60);
    for (char **pair = words; pair[0] && pair[1]; pair += 2) {
        /* --dump takes the letters that -d has joined to it. */
        const char *same = g_str_equal(pair[1], "-d") ? "-dM" : pair[1];
        ck_assert_msg(option_describe(pair[0], strings).role == option_describe(same, strings).role,
                      "%s is not as %s", pair[0], same);
    }
    scratch_free(scratch);
}
END_TEST

static const struct {
    const char *line;
    const char *sources;
    /* What the preprocessor gets. */
    const char *options;
} calls[] = {
    {"gcc --def V=1 --lang c --compi a.txt", "a.txt", "--def V=1"},
    {"gcc --imacros=h.c --undefine-macro b.c a.c", "a.c", "--imacros=h.c --undefine-macro b.c"},
    {"gcc -Hf b.c -nostdinc++ a.c", "a.c", "-Hf b.c -nostdinc++"},
    {"clang-19 -dsym-dir -MD -Xanalyzer b.c a.c", "a.c", "-dsym-dir -MD -Xanalyzer b.c"},
    {"clang-19 -sectcreate x y b.c a.c", "a.c", ""},
    {"no-such-cc --odd value --odder a.c", "a.c", "--odd value --odder"},
    {"gcc -Wp,-MD,a.d,-DV=7,-P,-Wall a.c", "a.c", "-Wp,-DV=7"},
    {"clang-19 -Wp,-MD,a.d,-DV=7 -Wp,-DW,-MP a.c", "a.c", "-Wp,-DW"},
    {"gcc -Xpreprocessor -MF -O2 -Wp,a.d,-D -Xpreprocessor -P a.c", "a.c",
     "-O2 -Wp,-D -Xpreprocessor -P"},
    {"clang-19 -Xclang -P -Xclang -load -Xclang p.so -Xarch_host -MD a.c", "a.c",
     "-Xclang -load -Xclang p.so"},
};

START_TEST(abbreviated_unknown_and_forwarded_options_keep_their_values)
{
    CommandLine *command = parse(calls[_i].line);
    g_autoptr(GPtrArray) options = g_ptr_array_new();
    command_line_select(command, 1U << ROLE_OPTION | 1U << ROLE_PREPROCESSOR, options);
    g_ptr_array_add(options, NULL);
    g_ptr_array_add(command->sources, NULL);
    g_autofree char *kept = g_strjoinv(" ", (char **)options->pdata);
    g_autofree char *sources = g_strjoinv(" ", (char **)command->sources->pdata);
    ck_assert_str_eq(kept, calls[_i].options);
    ck_assert_str_eq(sources, calls[_i].sources);
    command_line_free(command);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests;
    Suite *suite = test_suite_new("options", &tests);
    tcase_add_loop_test(tests, each_option_takes_as_many_words_as_the_compiler_gives_it, 0,
                        G_N_ELEMENTS(compilers));
    tcase_add_test(tests, each_long_option_has_the_role_of_the_one_that_gcc_calls_the_same);
    tcase_add_loop_test(tests, abbreviated_unknown_and_forwarded_options_keep_their_values, 0,
                        G_N_ELEMENTS(calls));
    return suite;
}
