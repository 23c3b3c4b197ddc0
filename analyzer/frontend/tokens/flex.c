#include "frontend/tokens/flex.h"

/* Whether the line, which starts with `#`, is for the preprocessor and is not a rule. */
static bool is_directive(const char *line, size_t length)
{
    Token token = {line, (uint32_t)length, 0};
    Token name = directive_name(&token);
    return name.length > 1 && token_is_name(&name);
}

/* Returns the end of the pattern: the first blank that is not quoted, escaped or in a class. */
static char *pattern_end(char *at, const char *end)
{
    for (char closer = 0; at < end && (closer || !g_ascii_isspace(*at)); at++) {
        if (*at == '\\' && at + 1 < end)
            at++;
        else if (closer)
            closer = (char)(*at == closer ? 0 : closer);
        else if (*at == '"' || *at == '[')
            closer = *at == '[' ? ']' : '"';
    }
    return at;
}

/* Each byte gets a letter of its own, so that an edit of the pattern still shows. */
static void hide(char *at, const char *end)
{
    static const char special[] = "/\"'#\\?&|(){};";
    for (; at < end; at++) {
        const char *found = *at ? strchr(special, *at) : NULL;
        if (found)
            *at = (char)('A' + (found - special));
    }
}

void flex_hide_patterns(const char *path, Source *source)
{
    if (!g_str_has_suffix(path, ".l") && !g_str_has_suffix(path, ".lex"))
        return;
    char *end = source->text->str + source->text->len;
    int section = 0;
    bool in_code = false;
    for (char *line = source->text->str, *stop; line < end && section < 2; line = stop + 1) {
        stop = memchr(line, '\n', (size_t)(end - line));
        stop = stop ? stop : end;
        char *first = line + strspn(line, " \t");
        if (*line == '%') {
            section += line[1] == '%';
            in_code = line[1] == '{' || g_str_has_prefix(line, "%top") ||
                      (in_code && !strchr("%}", line[1]));
        } else if (in_code || (*first == '#' && is_directive(first, (size_t)(stop - first)))) {
            continue;
        } else if (section == 0) {
            hide(line, g_ascii_isalpha(*line) ? stop : line);
        } else if (first == line ? !strchr("/}", *line) : *first && strchr("\\[#", *first)) {
            /* An indented line is a rule only inside a start condition, and C seldom starts so. */
            hide(first, pattern_end(first, stop));
        }
    }
}
