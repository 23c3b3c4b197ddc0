/* Installs into a scratch folder, moves that, and uses what is there. */
#include "cli/commands.h"
#include "support/door.h"
#include "support/expect.h"
#include "support/test.h"

#define PREFIX "\"$PWD/it's moved\""

static Scratch *installed(void)
{
    Scratch *scratch = door_new();
    scratch_ok(scratch, "cmake --install \"$(dirname '" LOGICOV_PROGRAM "')\" --prefix first &&"
                        " mv first " PREFIX);
    return scratch;
}

static const char project[] = "cmake_minimum_required(VERSION 3.20)\n"
                              "project(door C)\n"
                              "add_library(door src/door.c)\n"
                              "add_executable(tests tests/main.c tests/named.c)\n"
                              "find_package(logicov 0.1 REQUIRED)\n"
                              "target_link_libraries(tests door logicov::headers)\n"
                              "if(COVERAGE)\n"
                              "  logicov_instrument(door)\n"
                              "endif()\n";

/* The tree is built plainly first, and lies outside the source, where no root can be found. */
START_TEST(the_cmake_package_measures_a_target)
{
    Scratch *scratch = installed();
    scratch_write(scratch, "CMakeLists.txt", project);
    scratch_write(scratch, "tests/named.c", "#include <logicov/test.h>\n");
    scratch_ok(scratch,
               "mkdir 'my door' && mv CMakeLists.txt src tests 'my door' && rm -rf .logicov "
               "logicov.yaml &&"
               " cmake -S 'my door' -B out -G '%s' -DCMAKE_PREFIX_PATH=" PREFIX
               " && cmake --build out &&"
               " cmake -DCOVERAGE=ON out && cmake --build out && out/tests " DOOR_GAP,
               _i ? "Ninja" : "Unix Makefiles");
    expect(scratch, "cd out && logicov gate --cacc 87.5", 0, "/my door\n*(7 of 8) reaches");
    expect(scratch, "echo 'logicov_instrument(dor)' >>'my door/CMakeLists.txt' && cmake out", 1,
           "there is no target 'dor'");
    scratch_free(scratch);
}
END_TEST

START_TEST(the_man_page_has_every_option)
{
    Scratch *scratch = installed();
    g_autofree char *page =
        g_strdup(scratch_ok(scratch, "tr -d '\\\\' <" PREFIX "/share/man/man1/logicov.1"));
    for (const Command *const *command = commands; *command; command++) {
        g_autoptr(GString) pattern = g_string_new(NULL);
        g_string_printf(pattern, "*\n.SS %s\n*", (*command)->name);
        for (const Option *option = (*command)->options; option && option->name; option++)
            g_string_append_printf(pattern, "fB--%sfR*", option->name);
        ck_assert_msg(g_pattern_match_simple(pattern->str, page), "%s", pattern->str);
    }
    scratch_free(scratch);
}
END_TEST

static void expect_bash(Scratch *scratch, const char *words, const char *wanted)
{
    scratch_write(scratch, "complete.bash",
                  ". \"$1\"/share/bash-completion/completions/logicov\n"
                  "COMP_WORDS=(logicov \"${@:2}\") COMP_CWORD=$(($# - 1))\n"
                  "_logicov\nprintf %s \"${COMPREPLY[*]}\"\n");
    ck_assert_str_eq(scratch_ok(scratch, "bash complete.bash " PREFIX " %s", words), wanted);
}

/* Types each line and a tab into a real shell, whose `logicov` prints what it was given. */
static const char zsh_script[] =
    "zmodload zsh/zpty\n"
    "zpty shell zsh -f\n"
    "zpty -w shell \"fpath+=(${(q)1}/share/zsh/site-functions); autoload compinit; compinit -uD\"\n"
    "zpty -w shell 'logicov() { print -r -- $* >>typed }'\n"
    "for line in ${@:2}; zpty -w shell \"logicov $line\"$'\\t'\n"
    "zpty -w shell exit\n"
    "zpty -r shell >/dev/null\n"
    "cat typed\n";

START_TEST(shells_complete_commands_options_and_values)
{
    Scratch *scratch = installed();
    expect_bash(scratch, "rep", "report");
    expect_bash(scratch, "help ga", "gate");
    expect_bash(scratch, "gate --base", "--baseline");
    expect_bash(scratch, "report --format c", "cobertura csv");
    expect_bash(scratch, "report --criterion = r", "racc");
    expect_bash(scratch, "analyze a.c -- --f", "");
    expect_bash(scratch, "run --append -- mapfil", "mapfile");
    scratch_write(scratch, "complete.zsh", zsh_script);
    ck_assert_str_eq(
        scratch_ok(scratch, "TERM=dumb zsh -f complete.zsh " PREFIX " rep 'gate --base'"
                            " 'report --format=sa' 'report src/d' 'help ga' 'run -- cat src/d'"),
        "report\ngate --baseline\nreport --format=sarif\nreport src/door.c\nhelp gate\n"
        "run -- cat src/door.c\n");
    scratch_free(scratch);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests;
    Suite *suite = test_suite_new("install", &tests);
    tcase_add_loop_test(tests, the_cmake_package_measures_a_target, 0, 2);
    tcase_add_test(tests, the_man_page_has_every_option);
    tcase_add_test(tests, shells_complete_commands_options_and_values);
    return suite;
}
