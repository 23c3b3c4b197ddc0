/* A C compiler's command line, taken apart. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum { STAGE_LINK, STAGE_OBJECT, STAGE_ASSEMBLY, STAGE_NO_CODE } Stage;

typedef enum {
    /* An option that is none of the kinds below. */
    ROLE_OPTION,
    /* -D -U -I -include and the like. */
    ROLE_PREPROCESSOR,
    /* -MD -MF -MT and the like. */
    ROLE_DEPENDENCIES,
    /* -W... -pedantic and the like. */
    ROLE_WARNING,
    /* -l -L -Wl, -shared and the like. */
    ROLE_LINKER,
    /* -save-temps -v and others that only make the compiler say or write more. */
    ROLE_SIDE_OUTPUT,
    /* -c -S -E -fsyntax-only */
    ROLE_STAGE,
    ROLE_OUTPUT,
    ROLE_LANGUAGE,
    ROLE_C_SOURCE,
    /* C++, assembly, objects and libraries. */
    ROLE_OTHER_INPUT,
} ArgumentRole;

typedef struct {
    const char *text;
    /* The next word, for an option that takes it; else NULL. */
    const char *value;
    ArgumentRole role;
    /* For an input, the language of the -x before it, or NULL. */
    const char *language;
} Argument;

typedef struct {
    /* The compiler, after any launchers such as ccache: the words before the first argument. */
    GPtrArray *program;
    /* Argument, with response files expanded. */
    GArray *arguments;
    /* The paths of the C sources as they were given; "-" is standard input. */
    GPtrArray *sources;
    Stage stage;
    /* The value of -o, or NULL. */
    const char *output;
    bool has_response_file;
    GStringChunk *strings;
} CommandLine;

/* Parses `words`, which start with the compiler and end with NULL. Response files are read from
 * `directory`, or from the current folder for NULL. Never fails: what is wrong is left for the
 * compiler to refuse. */
CommandLine *command_line_parse(const char *const *words, const char *directory);
void command_line_free(CommandLine *command);

/* Whether a word of `program` is a launcher that caches or distributes compilations. */
bool command_line_is_cache(const char *word);

/* The last word of `program`. */
const char *command_line_compiler(const CommandLine *command);

/* Appends the words of each argument whose role is in `roles`, a set of `1U << role`. */
void command_line_select(const CommandLine *command, unsigned roles, GPtrArray *words);

/* Returns the last argument that starts with `prefix`, or NULL. */
const Argument *command_line_find(const CommandLine *command, const char *prefix);

/* Appends the argument's one or two words, which stay the command's. */
void argument_append(const Argument *argument, GPtrArray *words);

/* Returns `words`, which end with NULL, as one line for a shell. The caller frees it. */
char *words_quote(const char *const *words);
