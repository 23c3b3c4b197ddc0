#include "driver/command_line.h"

#include "base/text.h"

#include <string.h>

enum { RESPONSE_FILE_LIMIT = 2000 };

typedef enum {
    EXACT,
    PREFIX,
    /* The value is the next word. */
    SEPARATE,
    /* The value is joined to the name, or else is the next word. */
    EITHER,
} Form;

typedef struct {
    /* Names, each followed by a space. */
    const char *names;
    Form form;
    ArgumentRole role;
} OptionRule;

/* The first rule that matches decides. */
static const OptionRule rules[] = {
    {"-c -S -E -M -MM -fsyntax-only -### --version --analyze -dumpversion -dumpfullversion "
     "-dumpmachine -dumpspecs -emit-ast -run --compile --assemble --preprocess ",
     EXACT, ROLE_STAGE},
    {"-print- --print- --help ", PREFIX, ROLE_STAGE},
    {"-MD -MMD -MP -MG -MV --write-dependencies --write-user-dependencies ", EXACT,
     ROLE_DEPENDENCIES},
    {"-MF -MT -MQ ", EITHER, ROLE_DEPENDENCIES},
    {"-MJ ", EITHER, ROLE_SIDE_OUTPUT},
    {"-Wp,-M ", PREFIX, ROLE_DEPENDENCIES},
    {"-v -H -P -C -CC -dD -dM -dN -dI -dU -fdirectives-only -fpch-preprocess -frewrite-includes ",
     EXACT, ROLE_SIDE_OUTPUT},
    {"-save-temps --save-temps -ftime-trace -ftime-report -fdiagnostics-format=json "
     "-fdiagnostics-format=sarif ",
     PREFIX, ROLE_SIDE_OUTPUT},
    {"-aux-info --serialize-diagnostics ", SEPARATE, ROLE_SIDE_OUTPUT},
    {"-undef -nostdinc -nostdlibinc -nobuiltininc -traditional-cpp ", EXACT, ROLE_PREPROCESSOR},
    {"-Xpreprocessor -include-pch --include --include-directory --define-macro ", SEPARATE,
     ROLE_PREPROCESSOR},
    {"-Wp, -finput-charset= --include= --include-directory= --define-macro= --embed-dir= ", PREFIX,
     ROLE_PREPROCESSOR},
    {"-D -U -I -A -include -imacros -isystem-after -isystem -iquote -idirafter -iprefix "
     "-iwithprefixbefore -iwithprefix -imultilib -imultiarch ",
     EITHER, ROLE_PREPROCESSOR},
    {"-shared -rdynamic -pie -no-pie -s -r -nostdlib -nostartfiles -nodefaultlibs -nolibc ", EXACT,
     ROLE_LINKER},
    {"-Wl, -static -shared- -fuse-ld= --ld-path= --entry= ", PREFIX, ROLE_LINKER},
    {"-Xlinker -e -framework -rpath -install_name ", SEPARATE, ROLE_LINKER},
    {"-unwindlib= -object -Wa, ", PREFIX, ROLE_OPTION},
    {"-l -L -T -u -z ", EITHER, ROLE_LINKER},
    {"-w -pedantic -pedantic-errors --pedantic --pedantic-errors ", EXACT, ROLE_WARNING},
    {"-W -fanalyzer -Rpass ", PREFIX, ROLE_WARNING},
    {"--output= ", PREFIX, ROLE_OUTPUT},
    {"-o --output ", EITHER, ROLE_OUTPUT},
    {"-x ", EITHER, ROLE_LANGUAGE},
    {"-Xclang -Xassembler -mllvm -target -arch --param --sysroot -isysroot -specs --specs -B -G -F "
     "-dumpbase -dumpbase-ext -dumpdir -wrapper --config -resource-dir -gcc-toolchain --std "
     "-meabi -mthread-model -ivfsoverlay ",
     SEPARATE, ROLE_OPTION},
};

static bool rule_matches(const OptionRule *rule, const char *word, bool *takes_next)
{
    for (const char *name = rule->names; *name; name = strchr(name, ' ') + 1) {
        size_t length = strcspn(name, " ");
        if (strncmp(word, name, length) != 0)
            continue;
        bool whole = word[length] == '\0';
        if (whole || rule->form == PREFIX || rule->form == EITHER) {
            *takes_next = whole && (rule->form == SEPARATE || rule->form == EITHER);
            return true;
        }
    }
    return false;
}

static ArgumentRole option_role(const char *word, bool *takes_next)
{
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
        if (rule_matches(&rules[i], word, takes_next))
            return rules[i].role;
    }
    return ROLE_OPTION;
}

/* Splits as GCC does: at white space outside quotes, with a backslash escaping anything. */
static void split_response_file(const char *text, GStringChunk *strings, GPtrArray *words)
{
    g_autoptr(GString) word = g_string_new(NULL);
    if (g_str_has_prefix(text, "\xEF\xBB\xBF"))
        text += 3;
    for (;;) {
        while (g_ascii_isspace(*text))
            text++;
        if (!*text)
            return;
        g_string_truncate(word, 0);
        for (char quote = 0; *text && (quote || !g_ascii_isspace(*text)); text++) {
            if (*text == '\\' && text[1])
                g_string_append_c(word, *++text);
            else if (*text == quote)
                quote = 0;
            else if (!quote && (*text == '"' || *text == '\''))
                quote = *text;
            else
                g_string_append_c(word, *text);
        }
        g_ptr_array_add(words, g_string_chunk_insert(strings, word->str));
    }
}

static void expand(CommandLine *command, const char *word, const char *directory, GPtrArray *words,
                   unsigned *files_left)
{
    g_autofree char *text = NULL;
    if (word[0] == '@' && *files_left > 0) {
        g_autofree char *path = g_canonicalize_filename(word + 1, directory);
        g_file_get_contents(path, &text, NULL, NULL);
    }
    if (!text) {
        g_ptr_array_add(words, g_string_chunk_insert(command->strings, word));
        return;
    }
    --*files_left;
    command->has_response_file = true;
    g_autoptr(GPtrArray) inner = g_ptr_array_new();
    split_response_file(text, command->strings, inner);
    for (guint i = 0; i < inner->len; i++)
        expand(command, inner->pdata[i], directory, words, files_left);
}

static const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool command_line_is_cache(const char *word)
{
    static const char *const names[] = {"ccache", "sccache", "distcc", "icecc", "buildcache", NULL};
    return g_strv_contains(names, base_name(word));
}

/* Returns the first word that is left. */
static const char *const *take_program(CommandLine *command, const char *const *words)
{
    while (*words) {
        const char *word = *words++;
        bool has_next = *words && **words != '-' && !g_str_has_suffix(*words, ".c");
        if (has_next && strcmp(base_name(word), "logicov") == 0 && strcmp(*words, "cc") == 0 &&
            words[1]) {
            words++;
            continue;
        }
        g_ptr_array_add(command->program, g_string_chunk_insert(command->strings, word));
        bool is_setting = command->program->len > 1 && strchr(word, '=');
        if (!has_next ||
            !(is_setting || command_line_is_cache(word) || strcmp(base_name(word), "env") == 0))
            break;
    }
    return words;
}

static bool is_c_source(const CommandLine *command, const char *path, const char *language)
{
    if (language)
        return strcmp(language, "c") == 0;
    return g_str_has_suffix(path, ".c") && !strstr(base_name(command_line_compiler(command)), "++");
}

static Stage stage_of(const char *option)
{
    if (strcmp(option, "-c") == 0 || strcmp(option, "--compile") == 0)
        return STAGE_OBJECT;
    bool is_assembly = strcmp(option, "-S") == 0 || strcmp(option, "--assemble") == 0;
    return is_assembly ? STAGE_ASSEMBLY : STAGE_NO_CODE;
}

static const char *value_of(const Argument *argument)
{
    if (argument->value)
        return argument->value;
    const char *equals = strchr(argument->text, '=');
    return argument->text[1] == '-' && equals ? equals + 1 : argument->text + 2;
}

/* CMake gives Clang a precompiled header as `-Xclang -include-pch -Xclang FILE`. */
static void find_forwarded_includes(GArray *arguments)
{
    for (guint i = 0; i + 1 < arguments->len; i++) {
        Argument *pair = &g_array_index(arguments, Argument, i);
        if (strcmp(pair->text, "-Xclang") == 0 && pair->value &&
            g_str_has_prefix(pair->value, "-include") && strcmp(pair[1].text, "-Xclang") == 0)
            pair[0].role = pair[1].role = ROLE_PREPROCESSOR;
    }
}

static void classify(CommandLine *command, const GPtrArray *words)
{
    const char *language = NULL;
    for (guint i = 0; i < words->len; i++) {
        Argument argument = {.text = words->pdata[i]};
        bool takes_next = false;
        if (argument.text[0] == '-' && argument.text[1]) {
            argument.role = option_role(argument.text, &takes_next);
        } else {
            argument.language = language;
            argument.role =
                is_c_source(command, argument.text, language) ? ROLE_C_SOURCE : ROLE_OTHER_INPUT;
        }
        if (takes_next && i + 1 < words->len)
            argument.value = words->pdata[++i];
        else if (takes_next)
            command->stage = STAGE_NO_CODE;

        if (argument.role == ROLE_C_SOURCE)
            g_ptr_array_add(command->sources, (char *)argument.text);
        else if (argument.role == ROLE_STAGE)
            command->stage = MAX(command->stage, stage_of(argument.text));
        else if (argument.role == ROLE_OUTPUT)
            command->output = value_of(&argument);
        else if (argument.role == ROLE_LANGUAGE)
            language = strcmp(value_of(&argument), "none") == 0 ? NULL : value_of(&argument);
        g_array_append_val(command->arguments, argument);
    }
    find_forwarded_includes(command->arguments);
}

CommandLine *command_line_parse(const char *const *words, const char *directory)
{
    CommandLine *command = g_new0(CommandLine, 1);
    command->program = g_ptr_array_new();
    command->arguments = g_array_new(FALSE, FALSE, sizeof(Argument));
    command->sources = g_ptr_array_new();
    command->strings = g_string_chunk_new(1024);
    g_autoptr(GPtrArray) expanded = g_ptr_array_new();
    unsigned files_left = RESPONSE_FILE_LIMIT;
    for (words = take_program(command, words); *words; words++)
        expand(command, *words, directory, expanded, &files_left);
    classify(command, expanded);
    return command;
}

void command_line_free(CommandLine *command)
{
    if (!command)
        return;
    g_ptr_array_unref(command->program);
    g_array_unref(command->arguments);
    g_ptr_array_unref(command->sources);
    g_string_chunk_free(command->strings);
    g_free(command);
}

const char *command_line_compiler(const CommandLine *command)
{
    return command->program->len ? command->program->pdata[command->program->len - 1] : "";
}

void argument_append(const Argument *argument, GPtrArray *words)
{
    g_ptr_array_add(words, (char *)argument->text);
    if (argument->value)
        g_ptr_array_add(words, (char *)argument->value);
}

void command_line_select(const CommandLine *command, unsigned roles, GPtrArray *words)
{
    for (guint i = 0; i < command->arguments->len; i++) {
        const Argument *argument = &g_array_index(command->arguments, Argument, i);
        if (roles & (1U << argument->role))
            argument_append(argument, words);
    }
}

const Argument *command_line_find(const CommandLine *command, const char *prefix)
{
    for (guint i = command->arguments->len; i-- > 0;) {
        const Argument *argument = &g_array_index(command->arguments, Argument, i);
        if (g_str_has_prefix(argument->text, prefix))
            return argument;
    }
    return NULL;
}

char *words_quote(const char *const *words)
{
    GString *line = g_string_new(NULL);
    for (; *words; words++) {
        g_autofree char *word = text_shell_word(*words);
        g_string_append_printf(line, "%s%s", line->len ? " " : "", word);
    }
    return g_string_free(line, FALSE);
}
