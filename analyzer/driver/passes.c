#include "driver/passes.h"

#include "base/path.h"

#include <string.h>
#include <unistd.h>

static const Argument *argument_at(const CommandLine *command, guint index)
{
    return &g_array_index(command->arguments, Argument, index);
}

static void add(GPtrArray *words, const char *word)
{
    g_ptr_array_add(words, (char *)word);
}

/* The scratch files of Autoconf, CMake and Meson. */
static bool is_feature_probe(const char *source)
{
    static const char *const patterns[] = {
        "*/conftest.c",
        "*/conftest?.c",
        "*/conftst?.c",
        "*/conftest.dir/*",
        "*/CMakeFiles/CMakeTmp/*",
        "*/CMakeFiles/CMakeScratch/*",
        "*/CMakeFiles/_CMakeLTOTest-*",
        "*/CMakeFiles/*/CompilerIdC/*",
        "*/meson-private/*",
    };
    g_autofree char *path = g_canonicalize_filename(source, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++) {
        if (g_pattern_match_simple(patterns[i], path))
            return true;
    }
    return false;
}

bool pass_is_measured(const CommandLine *command)
{
    if (command->stage == STAGE_NO_CODE || g_strcmp0(command->output, "/dev/null") == 0)
        return false;
    /* CMake compiles the user's own probe sources from within its scratch folders. */
    if (is_feature_probe("any.c"))
        return false;
    for (guint i = 0; i < command->sources->len; i++) {
        if (is_feature_probe(command->sources->pdata[i]))
            return false;
    }
    return command->sources->len > 0;
}

GPtrArray *pass_plain(const CommandLine *command)
{
    GPtrArray *words = g_ptr_array_new();
    command_line_select(command, ~0U, words);
    return words;
}

static bool is_other_source(const Argument *argument)
{
    static const char *const endings[] = {".cc", ".cp", ".cxx", ".cpp", ".c++", ".C",
                                          ".c",  ".m",  ".mm",  ".S",   ".sx",  NULL};
    const char *ending = strrchr(argument->text, '.');
    return argument->role == ROLE_OTHER_INPUT &&
           (argument->language || (ending && g_strv_contains(endings, ending)));
}

/* The check's messages are held back until it has passed, so it cannot see the terminal. */
static GPtrArray *new_check(void)
{
    GPtrArray *words = g_ptr_array_new();
    const char *terminal = g_getenv("TERM");
    if (isatty(STDERR_FILENO) && terminal && strcmp(terminal, "dumb") != 0 && !g_getenv("NO_COLOR"))
        add(words, "-fdiagnostics-color=always");
    return words;
}

bool pass_can_check(const CommandLine *command, const Sites *sites)
{
    for (guint i = 0; i < command->arguments->len; i++) {
        if (argument_at(command, i)->role == ROLE_SIDE_OUTPUT)
            return false;
    }
    return sites->is_gnu;
}

GPtrArray *pass_check(const CommandLine *command)
{
    GPtrArray *words = new_check();
    for (guint i = 0; i < command->arguments->len; i++) {
        const Argument *argument = argument_at(command, i);
        bool is_for_linker = argument->role == ROLE_LINKER ||
                             (argument->role == ROLE_OTHER_INPUT && !is_other_source(argument));
        if (command->stage != STAGE_LINK || !is_for_linker)
            argument_append(argument, words);
    }
    add(words, "-fsyntax-only");
    return words;
}

/* Distributions turn these into errors, and the parser alone finds them. */
static bool is_parser_error(const char *option)
{
    static const char *const names[] = {"format",
                                        "format-security",
                                        "implicit",
                                        "implicit-function-declaration",
                                        "implicit-int",
                                        "incompatible-pointer-types",
                                        "int-conversion",
                                        "missing-prototypes",
                                        "strict-prototypes",
                                        "date-time",
                                        "declaration-after-statement",
                                        "pointer-arith",
                                        "vla",
                                        "undef",
                                        NULL};
    return strlen(option) > strlen("-Werror") &&
           g_strv_contains(names, option + strlen("-Werror="));
}

static bool makes_errors(const Argument *argument)
{
    return g_str_has_prefix(argument->text, "-Werror") || strstr(argument->text, "pedantic-errors");
}

bool pass_check_is_blind(const CommandLine *command, const Sites *sites)
{
    if (sites->is_clang && !command_line_find(command, "-Wframe-larger-than"))
        return false;
    for (guint i = 0; i < command->arguments->len; i++) {
        const char *text = argument_at(command, i)->text;
        if (g_str_has_prefix(text, "-Werror") && !is_parser_error(text))
            return true;
    }
    return false;
}

GPtrArray *pass_full_check(const CommandLine *command, const char *source, const char *scratch)
{
    GPtrArray *words = new_check();
    command_line_select(command, 1U << ROLE_OPTION | 1U << ROLE_PREPROCESSOR | 1U << ROLE_WARNING,
                        words);
    const char *const ending[] = {"-g0", "-S", "-o", scratch, "-xc", source};
    for (size_t i = 0; i < G_N_ELEMENTS(ending); i++)
        add(words, ending[i]);
    return words;
}

static bool has_other_source(const CommandLine *command, char *const *instrumented)
{
    for (guint i = 0; i < command->sources->len; i++) {
        if (!instrumented[i])
            return true;
    }
    for (guint i = 0; i < command->arguments->len; i++) {
        if (is_other_source(argument_at(command, i)))
            return true;
    }
    return false;
}

static bool is_kept(const Argument *argument, bool preprocesses)
{
    switch (argument->role) {
    case ROLE_DEPENDENCIES:
    case ROLE_SIDE_OUTPUT:
    case ROLE_LANGUAGE:
        return false;
    case ROLE_PREPROCESSOR:
        /* The assembler searches these folders too. */
        return preprocesses || g_str_has_prefix(argument->text, "-I");
    case ROLE_WARNING:
        /* Some diagnostics are errors unless the user turns them off. */
        return g_str_has_prefix(argument->text, "-Wno-") && !makes_errors(argument);
    default:
        return true;
    }
}

static void add_input(GPtrArray *words, const char *path, const char *language,
                      const char **current)
{
    if (g_strcmp0(language, *current) != 0) {
        add(words, "-x");
        add(words, language ? language : "none");
        *current = language;
    }
    add(words, path);
}

GPtrArray *pass_instrumented(const CommandLine *command, const Sites *sites,
                             char *const *instrumented)
{
    GPtrArray *words = g_ptr_array_new();
    bool preprocesses = has_other_source(command, instrumented);
    const char *language = NULL;
    guint source = 0;
    for (guint i = 0; i < command->arguments->len; i++) {
        const Argument *argument = argument_at(command, i);
        const char *replacement = argument->role == ROLE_C_SOURCE ? instrumented[source++] : NULL;
        if (replacement)
            add_input(words, replacement, NULL, &language);
        else if (argument->role == ROLE_C_SOURCE || argument->role == ROLE_OTHER_INPUT)
            add_input(words, argument->text, argument->language, &language);
        else if (is_kept(argument, preprocesses))
            argument_append(argument, words);
    }
    add(words, "-w");
    if (sites->is_clang) {
        add(words, "-Wno-everything");
        add(words, "-Qunused-arguments");
    }
    return words;
}

char *pass_output(const CommandLine *command, const char *source)
{
    if (command->output || command->stage == STAGE_LINK)
        return g_strdup(command->output ? command->output : "a.out");
    g_autofree char *name = path_stem(source);
    return g_strconcat(name, command->stage == STAGE_OBJECT ? ".o" : ".s", NULL);
}
