#include "frontend/tokens/markers.h"

#include <stdlib.h>

Marker marker_read(const Token *directive)
{
    Marker marker = {.name = {"", 0, 0}};
    Lexer lexer = lexer_enter_directive(directive);
    Token word = marker.name;
    while (lexer_next(&lexer, &word) && token_is(&word, "line"))
        continue;
    marker.line = (uint32_t)strtoul(word.text, NULL, 10);
    lexer_next(&lexer, &marker.name);
    while (lexer_next(&lexer, &word)) {
        marker.enters |= token_is(&word, "1");
        marker.returns |= token_is(&word, "2");
        marker.is_system |= token_is(&word, "3");
    }
    return marker;
}

/* Few files have a marker, and this is far quicker than lexing them to find out. */
static bool may_have_marker(const GString *text)
{
    const char *end = text->str + text->len;
    for (const char *at = text->str; (at = memchr(at, '#', (size_t)(end - at)));) {
        at += 1 + strspn(at + 1, " \t\v\f");
        if (g_ascii_isdigit(*at) || strchr("l/\\", *at))
            return true;
    }
    return false;
}

char *marker_path(const Marker *marker)
{
    g_autofree char *escaped = g_strndup(marker->name.text + 1, MAX(marker->name.length, 2) - 2);
    return g_strcompress(escaped);
}

/* A macro or a hexadecimal escape may spell any name. */
static bool may_name_same_file(const Marker *written, const Marker *printed)
{
    const Token *name = &written->name;
    if (name->length == 0 || token_is_name(name) || memmem(name->text, name->length, "\\x", 2))
        return true;
    g_autofree char *one = marker_path(written);
    g_autofree char *other = marker_path(printed);
    return g_str_equal(one, other);
}

GArray *markers_written(Source *source)
{
    GArray *markers = g_array_new(FALSE, FALSE, sizeof(Marker));
    if (!may_have_marker(source->text))
        return markers;
    source_lex(source);
    for (guint i = 0; i < source->line_directives->len; i++) {
        Marker marker =
            marker_read(source_token(source, g_array_index(source->line_directives, uint32_t, i)));
        if (marker.enters || marker.returns || memchr(marker.name.text, '<', marker.name.length))
            g_array_append_val(markers, marker);
    }
    return markers;
}

bool marker_is_among(const Marker *marker, const GArray *written)
{
    for (guint i = 0; i < written->len; i++) {
        const Marker *other = &g_array_index(written, Marker, i);
        if (other->line == marker->line && other->enters == marker->enters &&
            other->returns == marker->returns && may_name_same_file(other, marker))
            return true;
    }
    return false;
}
