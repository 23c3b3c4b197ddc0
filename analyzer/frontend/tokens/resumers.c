#include "frontend/tokens/resumers.h"

#define ATTRIBUTE "returns_twice"

/* Compilers know these without the attribute. */
static bool has_known_name(const Token *token)
{
    static const char *const names[] = {"vfork", "savectx", "getcontext", NULL};
    return token->length >= strlen("vfork") &&
           (memmem(token->text, token->length, "setjmp", strlen("setjmp")) ||
            token_is_among(token, names));
}

/* Moves past the bracket that closes the one just read. Returns whether the attribute is inside. */
static bool skip_group(Lexer *lexer)
{
    bool has_attribute = false;
    Token token;
    for (int depth = 1; depth > 0 && lexer_next(lexer, &token) && !token_is(&token, ";");) {
        depth += token_is(&token, "(") + token_is(&token, "[");
        depth -= token_is(&token, ")") + token_is(&token, "]");
        has_attribute |= token_is(&token, ATTRIBUTE) || token_is(&token, "__" ATTRIBUTE "__");
    }
    return has_attribute;
}

/* Whether the parenthesis just read is part of a declarator, as in `int (save)(void *)` and
 * `void (*save(void *))(void)`. */
static bool opens_declarator(Lexer lexer)
{
    Token first;
    Token second;
    Token third;
    return lexer_next(&lexer, &first) && lexer_next(&lexer, &second) &&
           lexer_next(&lexer, &third) &&
           (token_is(&first, "*") || (token_is(&second, ")") && token_is(&third, "(")));
}

/* Reads one declaration. If it has the attribute, adds the last name of each declarator. */
static void read_declaration(Lexer *lexer, GArray *names)
{
    static const char *const decorations[] = {"__attribute__", "__attribute", "__asm__",
                                              "__asm",         "asm",         NULL};
    static const char *const ends[] = {";", "{", "}", NULL};
    guint known = names->len;
    bool has_attribute = false;
    Token name = {"", 0, 0};
    for (Token token; lexer_next(lexer, &token);) {
        bool is_end = token_is_among(&token, ends);
        if ((is_end || token_is(&token, ",")) && !has_known_name(&name))
            g_array_append_val(names, name);
        if (is_end)
            break;
        if (token_is(&token, "[") || (token_is(&token, "(") && !opens_declarator(*lexer)))
            has_attribute |= skip_group(lexer);
        else if (token_is_name(&token) && !token_is_among(&token, decorations))
            name = token;
    }
    if (!has_attribute)
        g_array_set_size(names, known);
}

/* Returns the start of the line on which the declaration before `at` ends. */
static const char *line_before(const char *start, const char *at)
{
    while (at > start && *at != ';' && *at != '}')
        at--;
    while (at > start && at[-1] != '\n')
        at--;
    return at;
}

/* System headers are not among the code, so this searches the text. */
static GArray *declared_names(const Compiled *compiled)
{
    GArray *names = g_array_new(FALSE, FALSE, sizeof(Token));
    const char *end = compiled->text + compiled->length;
    for (const char *at = compiled->text, *found;
         at < end && (found = memmem(at, (size_t)(end - at), ATTRIBUTE, strlen(ATTRIBUTE)));) {
        at = line_before(at, found);
        Lexer lexer = lexer_new(at, (size_t)(end - at));
        while (lexer.at <= found)
            read_declaration(&lexer, names);
        at = lexer.at;
    }
    return names;
}

void resumers_flag(Compiled *compiled)
{
    g_autoptr(GArray) declared = declared_names(compiled);
    for (uint32_t i = 1; i < compiled->code->len; i++) {
        if (!compiled_is(compiled, i, "("))
            continue;
        bool is_parenthesised = i > 1 && compiled_is(compiled, i - 1, ")");
        Code *callee = compiled_code(compiled, i - 1 - is_parenthesised);
        bool resumes = has_known_name(&callee->token);
        for (guint n = 0; n < declared->len && !resumes; n++)
            resumes = token_equal(&callee->token, &g_array_index(declared, Token, n));
        callee->flags |= resumes ? CODE_RESUMES : 0;
    }
}
