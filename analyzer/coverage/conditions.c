#include "coverage/conditions.h"

#include <stdint.h>
#include <string.h>
#include <xxhash.h>

typedef struct {
    /* A hash of the test, inverted in the branches that follow it. */
    uint64_t test;
    /* It is that of an `#if`, and not of an `#elif`. */
    bool opens_group;
    bool is_include_guard;
} Condition;

void conditions_init(Conditions *conditions)
{
    *conditions =
        (Conditions){g_array_new(FALSE, FALSE, sizeof(Condition)), false, g_string_new(NULL)};
}

void conditions_clear(Conditions *conditions)
{
    g_array_unref(conditions->open);
    g_string_free(conditions->code, TRUE);
}

static Condition *condition_at(const Conditions *conditions, guint index)
{
    return &g_array_index(conditions->open, Condition, index);
}

static uint64_t hash_test(const char *test)
{
    return XXH3_64bits(test, strlen(test));
}

static void open_branch(Conditions *conditions, const char *test, bool opens_group)
{
    Condition condition = {hash_test(test), opens_group, false};
    g_array_append_val(conditions->open, condition);
}

static void close_group(Conditions *conditions)
{
    guint depth = conditions->open->len - 1;
    while (!condition_at(conditions, depth)->opens_group)
        depth--;
    g_array_set_size(conditions->open, depth);
}

/* `directive` is what follows the `#`, such as "ifdefDEBUG". */
static void read_directive(Conditions *conditions, const char *directive)
{
    if (g_str_has_prefix(directive, "if"))
        open_branch(conditions, directive, true);
    if (conditions->open->len == 0)
        return;
    Condition *inner = condition_at(conditions, conditions->open->len - 1);
    if (g_str_has_prefix(directive, "el")) {
        *inner = (Condition){~inner->test, inner->opens_group, false};
        if (g_str_has_prefix(directive, "elif"))
            open_branch(conditions, directive + strlen("el"), false);
    } else if (g_str_has_prefix(directive, "endif")) {
        close_group(conditions);
    } else if (g_str_has_prefix(directive, "define")) {
        g_autofree char *guard = g_strconcat("ifndef", directive + strlen("define"), NULL);
        inner->is_include_guard |= inner->test == hash_test(guard);
    }
}

static void append_code(Conditions *conditions, const char *at)
{
    for (char quote = 0; *at; at++) {
        if (!quote && strncmp(at, conditions->in_comment ? "*/" : "/*", 2) == 0) {
            conditions->in_comment = !conditions->in_comment;
            at++;
        } else if (conditions->in_comment || g_ascii_isspace(*at)) {
            continue;
        } else if (!quote && strncmp(at, "//", 2) == 0) {
            return;
        } else {
            if (quote && *at == '\\' && at[1])
                at++;
            else if (quote ? *at == quote : *at == '"' || *at == '\'')
                quote = (char)(quote ? 0 : *at);
            g_string_append_c(conditions->code, *at);
        }
    }
}

void conditions_read_line(Conditions *conditions, const char *line)
{
    GString *code = conditions->code;
    append_code(conditions, line);
    if (code->len && code->str[code->len - 1] == '\\') {
        g_string_truncate(code, code->len - 1);
    } else if (!conditions->in_comment) {
        if (code->str[0] == '#')
            read_directive(conditions, code->str + 1);
        g_string_truncate(code, 0);
    }
}

bool conditions_lifted(const Conditions *before, const Conditions *now)
{
    if (now->in_comment || before->in_comment)
        return !now->in_comment;
    guint next = 0;
    for (guint i = 0; i < before->open->len; i++) {
        const Condition *old = condition_at(before, i);
        if (old->is_include_guard)
            continue;
        while (next < now->open->len && condition_at(now, next)->test != old->test)
            next++;
        if (next++ == now->open->len)
            return true;
    }
    return false;
}
