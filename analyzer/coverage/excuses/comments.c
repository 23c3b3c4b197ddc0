/* The lexer finds the tokens, so whatever lies between two of them is white space or comments. */
#include "coverage/excuses/comments.h"

typedef struct {
    const char *at;
    uint32_t line;
    /* The line on which the last token ended. */
    uint32_t code_line;
    /* The macro that is being defined, or NULL. */
    char *macro;
    /* Stands before the text that is being read. */
    Lexer rest;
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
    for (; scanner->waiting < scanner->comments->len; scanner->waiting++) {
        Comment *comment = &g_array_index(scanner->comments, Comment, scanner->waiting);
        comment->code_line = scanner->line;
        comment->macro = g_strdup(scanner->macro);
    }
}

static void add_comment(Scanner *scanner, char *text)
{
    Comment comment = {.text = text,
                       .line = scanner->line,
                       .follows_code = scanner->code_line == scanner->line,
                       .rest = scanner->rest};
    g_array_append_val(scanner->comments, comment);
    if (comment.follows_code)
        see_code(scanner);
}

static void read_block_comment(Scanner *scanner, const char *end)
{
    const char *start = scanner->at + 2;
    const char *close = memmem(start, (size_t)(end - start), "*/", 2);
    add_comment(scanner, g_strndup(start, (size_t)((close ? close : end) - start)));
    move_to(scanner, close ? close + 2 : end);
}

static void read_line_comments(Scanner *scanner, const char *end)
{
    GString *text = g_string_new(NULL);
    const char *at = scanner->at;
    for (const char *next = at; next < end && strncmp(next, "//", 2) == 0;) {
        at = next + strcspn(next, "\n");
        g_string_append_len(text, next + 2, at - next - 2);
        g_string_append_c(text, '\n');
        next = *at && scanner->code_line != scanner->line ? at + 1 + strspn(at + 1, " \t") : at;
    }
    add_comment(scanner, g_string_free(text, FALSE));
    move_to(scanner, at);
}

static void read_gap(Scanner *scanner, const char *end)
{
    while (scanner->at < end) {
        bool may_open = scanner->at + 1 < end && scanner->at[0] == '/';
        if (may_open && scanner->at[1] == '*')
            read_block_comment(scanner, end);
        else if (may_open && scanner->at[1] == '/')
            read_line_comments(scanner, end);
        else
            move_to(scanner, scanner->at + 1);
    }
}

static void read_token(Scanner *scanner, const Token *token)
{
    read_gap(scanner, token->text);
    see_code(scanner);
    move_to(scanner, token->text + token->length);
    scanner->code_line = scanner->line;
}

static void read_directive(Scanner *scanner, const Token *directive)
{
    read_gap(scanner, directive->text);
    Lexer lexer = lexer_enter_directive(directive);
    Token token;
    if (lexer_next(&lexer, &token) && token_is(&token, "define") && lexer_next(&lexer, &token))
        scanner->macro = g_strndup(token.text, token.length);
    read_token(scanner, &(Token){.text = directive->text, .length = 1});
    scanner->rest = lexer_new("", 0);
    for (lexer = lexer_enter_directive(directive); lexer_next(&lexer, &token);)
        read_token(scanner, &token);
    read_gap(scanner, directive->text + directive->length);
    g_clear_pointer(&scanner->macro, g_free);
}

GArray *comments_read(const char *text, size_t length)
{
    size_t mark = g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0;
    Lexer lexer = lexer_new(text + mark, length - mark);
    Scanner scanner = {text + mark, 1, .rest = lexer,
                       .comments = g_array_new(FALSE, FALSE, sizeof(Comment))};
    g_array_set_clear_func(scanner.comments, (GDestroyNotify)comment_clear);
    for (Token token; lexer_next(&lexer, &token); scanner.rest = lexer) {
        if (token.text[0] == '#')
            read_directive(&scanner, &token);
        else
            read_token(&scanner, &token);
    }
    read_gap(&scanner, text + length);
    return scanner.comments;
}

/* A heading goes on through a whole conditional that holds only words, such as `static`. */
static bool directive_ends_heading(const Token *directive, int *depth, bool after_call)
{
    Token name = directive_name(directive);
    if (token_is_among(&name, (const char *[]){"if", "ifdef", "ifndef", NULL})) {
        ++*depth;
        return after_call;
    }
    if (token_is_among(&name, (const char *[]){"else", "elif", "endif", NULL})) {
        bool is_own = *depth > 0;
        *depth -= token_is(&name, "endif");
        return after_call || !is_own;
    }
    return !token_is(&name, "pragma");
}

uint32_t comment_heading_end(const Comment *comment)
{
    Lexer lexer = comment->rest;
    Token last = {.text = "", .line = comment->code_line};
    int depth = 0;
    for (Token token; !comment->follows_code && lexer_next(&lexer, &token); last = token) {
        /* A macro's use, with no semicolon after it, may be a whole definition. */
        bool after_call = token_is(&last, ")");
        if (token.text[0] == '#' ? directive_ends_heading(&token, &depth, after_call)
                                 : after_call && token.line > last.line + 1)
            break;
        if (token_is_among(&token, (const char *[]){";", "{", "}", NULL}))
            return token.line;
    }
    return last.line;
}
