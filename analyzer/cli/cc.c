#include "cli/command.h"
#include "config/config.h"
#include "driver/compile.h"
#include "driver/passes.h"
#include "driver/shims.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static int become_compiler(char **words)
{
    execvp(words[0], words);
    int cause = errno;
    cli_note("cannot run %s: %s", words[0], g_strerror(cause));
    return cause == ENOENT ? 127 : 126;
}

static int finish(Compilation *compilation)
{
    (void)fwrite(compilation->out->str, 1, compilation->out->len, stdout);
    (void)fwrite(compilation->err->str, 1, compilation->err->len, stderr);
    for (guint i = 0; i < compilation->notes->len; i++)
        cli_note("%s", (const char *)compilation->notes->pdata[i]);
    int number = compilation->signal;
    int status = compilation->status;
    compilation_free(compilation);
    if (number) {
        (void)signal(number, SIG_DFL);
        (void)raise(number);
    }
    return status;
}

static int measure(const CommandLine *command)
{
    GError *error = NULL;
    RewriteSettings settings;
    if (!rewrite_settings_read(&settings, &error))
        return cli_fail_with(error);
    Project *project = config_load_project(NULL, &error);
    if (!project)
        return cli_fail_with(error);
    /* A compiler that is itself a script may call `logicov cc` again. */
    g_setenv("LOGICOV_INSIDE", "1", TRUE);
    process_defer_signals();
    Compilation *compilation = compile_measured(project, command, &settings);
    project_free(project);
    return finish(compilation);
}

static int run(const Arguments *arguments)
{
    char **words = arguments->rest;
    if (!words[0] || words[0][0] == '-' || g_str_has_suffix(words[0], ".c"))
        return cli_fail("cc needs the compiler first, as in: logicov cc gcc -c door.c");
    shims_leave();
    CommandLine *command = command_line_parse((const char *const *)words, NULL);
    bool measures = pass_is_measured(command) && !g_getenv("LOGICOV_INSIDE");
    int status = measures ? measure(command) : become_compiler(words);
    command_line_free(command);
    return status;
}

const Command cc_command = {
    .name = "cc",
    .summary = "compile with probes: the compiler wrapper",
    .usage = "COMPILER [ARGUMENT...]",
    .description =
        "Runs the compiler, and adds probes to the C that it compiles. The messages, the\n"
        "status and the dependency files are those of the plain call. Links, C++,\n"
        "assembly and configure's probes pass through untouched.",
    .example = "make CC=\"logicov cc gcc\" test\n"
               "cmake -B build -DCMAKE_C_COMPILER_LAUNCHER=\"logicov;cc\"",
    .syntax = SYNTAX_RAW,
    .run = run,
};
