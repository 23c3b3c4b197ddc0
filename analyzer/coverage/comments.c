#include "coverage/comments.h"

#include <stdbool.h>
#include <string.h>

typedef struct {
    const char *at;
    const char *end;
    uint32_t line;
    /* The line of the last code. */
    uint32_t code_line;
    /* The macro that is being defined, or NULL. */
    char *macro;
    GArray *comments;
    /* From here on, comments wait for the next code. */
    guint waiting;
} Scanner;

static void comment_clear(Comment *comment)
{
    g_free(comment->text);
    g_free(comment->macro);
}

static void move_to(Scanner *scanner, const char *target)
{
    for (; scanner->at < target; scanner->at++)
        scanner->line += *scanner->at == '\n';
}

static void see_code(Scanner *scanner)
{
    scanner->code_line = scanner->line;
    for (; scanner->waiting < scanner->comments->len; scanner->waiting++) {
        Comment *comment = &g_array_index(scanner->comments, Comment, scanner->waiting);
        comment->code_line = scanner->line;
        comment->macro = g_strdup(scanner->macro);
    }
}

static void add_comment(Scanner *scanner, char *text)
{
    Comment comment = {.text = text, .line = scanner->line};
    g_array_append_val(scanner->comments, comment);
    if (scanner->code_line == scanner->line)
        see_code(scanner);
}

static void read_block_comment(Scanner *scanner)
{
    const char *start = scanner->at + 2;
    const char *close = memmem(start, (size_t)(scanner->end - start), "*/", 2);
    add_comment(scanner, g_strndup(start, (size_t)((close ? close : scanner->end) - start)));
    move_to(scanner, close ? close + 2 : scanner->end);
}

static void read_line_comments(Scanner *scanner)
{
    GString *text = g_string_new(NULL);
    const char *at = scanner->at;
    for (const char *next = at; strncmp(next, "//", 2) == 0;) {
        at = next + strcspn(next, "\n");
        g_string_append_len(text, next + 2, at - next - 2);
        g_string_append_c(text, '\n');
        next = *at && scanner->code_line != scanner->line ? at + 1 + strspn(at + 1, " \t") : at;
    }
    add_comment(scanner, g_string_free(text, FALSE));
    move_to(scanner, at);
}

/* A quote that its line does not close is a stray one, as in `#error don't` or 1'000. */
static void read_quoted(Scanner *scanner)
{
    const char *at = scanner->at + 1;
    while (*at && *at != '\n' && *at != *scanner->at)
        at += *at == '\\' && at[1] ? 2 : 1;
    move_to(scanner, *at == *scanner->at ? at + 1 : scanner->at + 1);
}

static void read_directive(Scanner *scanner)
{
    const char *word = scanner->at + 1 + strspn(scanner->at + 1, " \t");
    if (scanner->macro || strncmp(word, "define", 6) != 0)
        return;
    const char *name = word + 6 + strspn(word + 6, " \t");
    scanner->macro = g_strndup(name, strcspn(name, "( \t\r\n\\/"));
}

static void step(Scanner *scanner)
{
    const char *at = scanner->at;
    if (at[0] == '/' && at[1] == '*') {
        read_block_comment(scanner);
    } else if (at[0] == '/' && at[1] == '/') {
        read_line_comments(scanner);
    } else if (at[0] == '\\' && at[1 + (at[1] == '\r')] == '\n') {
        move_to(scanner, at + 2 + (at[1] == '\r'));
    } else if (g_ascii_isspace(*at)) {
        if (*at == '\n')
            g_clear_pointer(&scanner->macro, g_free);
        move_to(scanner, at + 1);
    } else {
        if (*at == '#')
            read_directive(scanner);
        see_code(scanner);
        if (*at == '"' || *at == '\'')
            read_quoted(scanner);
        else
            scanner->at++;
    }
}

GArray *comments_read(const char *text, size_t length)
{
    Scanner scanner = {text, text + length, 1,
                       .comments = g_array_new(FALSE, FALSE, sizeof(Comment))};
    g_array_set_clear_func(scanner.comments, (GDestroyNotify)comment_clear);
    if (strncmp(text, "\xef\xbb\xbf", 3) == 0)
        scanner.at += 3;
    while (scanner.at < scanner.end)
        step(&scanner);
    g_free(scanner.macro);
    return scanner.comments;
}
