#include "frontend/libclang/prune.h"

#include "frontend/tokens/name_filter.h"

/* Moves past the bracket that closes the one just read. */
static void skip_group(Lexer *lexer)
{
    Token token;
    for (int depth = 1; depth > 0 && lexer_next(lexer, &token);) {
        char byte = token.text[0];
        depth += (byte == '(' || byte == '{') - (byte == ')' || byte == '}');
    }
}

/* Reads the declaration that starts with `token`. Returns whether it plainly declares or defines
 * one function, `*name`, and nothing else. */
static bool read_function(Lexer *lexer, Token token, Token *name)
{
    static const char *const starts[] = {"extern", "static", "__extension__", NULL};
    static const char *const decorations[] = {"__attribute__", "__asm__", "__asm", NULL};
    bool is_plain = token_is_among(&token, starts);
    bool has_parameters = false;
    while (!token_is(&token, ";")) {
        Token previous = token;
        bool starts_body = token_is(&token, "{") && has_parameters;
        if (token_is(&token, "{") || token_is(&token, "("))
            skip_group(lexer);
        if (starts_body)
            break;
        if (!lexer_next(lexer, &token))
            return false;
        if (token_is(&token, "(") && !token_is_among(&previous, decorations)) {
            is_plain &= !has_parameters && token_is_name(&previous);
            has_parameters = true;
            *name = previous;
        } else if (strchr(",=#[", token.text[0]) || token_is(&token, "typedef") ||
                   (token_is(&token, "{") && !has_parameters)) {
            is_plain = false;
        }
    }
    return is_plain && has_parameters;
}

static void prune_range(const NameFilter *used, char *text, size_t length)
{
    Lexer lexer = lexer_new(text, length);
    for (Token first; lexer_next(&lexer, &first);) {
        Token name = first;
        if (first.text[0] != '#' && read_function(&lexer, first, &name) && lexer.at <= lexer.end &&
            !name_filter_may_have(used, &name))
            memset(text + (first.text - text), ' ', (size_t)(lexer.at - first.text));
    }
}

void prune_system_functions(const Compiled *compiled, GString *text)
{
    /* Less than this between two declarations is not worth a look. */
    enum { SHORTEST_HEADER = 512 };
    NameFilter used = {{0}};
    for (uint32_t i = 0; i < compiled->code->len; i++)
        name_filter_add(&used, &compiled_code(compiled, i)->token);
    size_t start = 0;
    for (uint32_t i = 0; i <= compiled->code->len; i++) {
        size_t end = i < compiled->code->len ? compiled_code(compiled, i)->parsed_at : text->len;
        bool is_between =
            i == 0 || compiled_is(compiled, i - 1, ";") || compiled_is(compiled, i - 1, "}");
        if (is_between && end >= start + SHORTEST_HEADER)
            prune_range(&used, text->str + start, end - start);
        if (i == compiled->code->len)
            break;
        i = compiled_code(compiled, i)->partner;
        start = compiled_code(compiled, i)->parsed_at + compiled_code(compiled, i)->token.length;
    }
}
