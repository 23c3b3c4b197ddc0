#include "partition/derive/nulls.h"

#include <string.h>

/* The formula under which a place may be reached while the pointer is null. NULL is never. */
typedef const char *Path;

static const char ALWAYS[] = "";

typedef struct {
    Path if_true;
    Path if_false;
} Fork;

typedef struct {
    const Operands *operands;
    const char *name;
    GHashTable *formulas;
    GStringChunk *strings;
    /* The Variables that were given the pointer. */
    GHashTable *copies;
    /* From each parameter that was given it to whether its function misuses it. */
    GHashTable *callees;
    /* From a label's name to the Path of the jumps there. */
    GHashTable *jumps;
    /* Of the innermost switch, and of the breaks out of it or of the innermost loop. */
    Path switched;
    Path broken;
    unsigned null_tests;
    /* The innermost `if` tests the pointer, as that of assert(p) does. */
    bool is_under_null_test;
    Path misuse;
} Follower;

static Path follow(Follower *follower, const Construct *construct, Path path);

/* Takes the text. A path that is too long to read widens. */
static Path keep(Follower *follower, char *text)
{
    enum { LONGEST = 400 };
    Path path =
        strlen(text) > LONGEST ? ALWAYS : g_string_chunk_insert_const(follower->strings, text);
    g_free(text);
    return path;
}

static Path narrow(Follower *follower, Path path, const char *formula, bool truth)
{
    if (!path || !formula)
        return path;
    bool needs_brackets = !truth || strstr(formula, "||");
    return keep(follower,
                g_strconcat(path, *path ? " && " : "", truth ? "" : "!", needs_brackets ? "(" : "",
                            formula, needs_brackets ? ")" : "", NULL));
}

static Path either(Follower *follower, Path one, Path other)
{
    if (!one || !other || one == other)
        return one ? one : other;
    return *one && *other ? keep(follower, g_strdup_printf("(%s || %s)", one, other)) : ALWAYS;
}

static bool is_operand(const Follower *follower, const Construct *object)
{
    g_autofree char *name = operands_name(follower->operands, object);
    return g_strcmp0(name, follower->name) == 0;
}

/* Also for a pointer that is moved on from it. */
static bool is_null(const Follower *follower, const Construct *value)
{
    if (!type_is_pointer(value->type))
        return false;
    if (value->kind == CONSTRUCT_CONVERT || value->kind == CONSTRUCT_UPDATE ||
        value->kind == CONSTRUCT_BINARY)
        return is_null(follower, value->child);
    if (value->kind == CONSTRUCT_VARIABLE &&
        g_hash_table_contains(follower->copies, value->variable))
        return true;
    return is_operand(follower, value);
}

/* Returns whether the test is one for the pointer being null, and then sets what it comes to. */
static bool tests_null(const Follower *follower, const Construct *test, bool *truth)
{
    const Construct *first = test->child;
    if (test->kind == CONSTRUCT_BINARY && test->op == TERM_EQUAL) {
        *truth = !test->is_negated;
        return construct_is_zero(first)
                   ? is_null(follower, first->next)
                   : construct_is_zero(first->next) && is_null(follower, first);
    }
    *truth = false;
    if (test->kind != CONSTRUCT_NOT && test->kind != CONSTRUCT_CONVERT)
        return is_null(follower, test);
    bool is_test = tests_null(follower, first, truth);
    *truth = *truth != (test->kind == CONSTRUCT_NOT);
    return is_test;
}

static Fork follow_test(Follower *follower, const Construct *test, Path path)
{
    bool truth = false;
    if (tests_null(follower, test, &truth)) {
        follower->null_tests++;
        return truth ? (Fork){path, NULL} : (Fork){NULL, path};
    }
    if (test->kind == CONSTRUCT_AND || test->kind == CONSTRUCT_OR) {
        bool is_and = test->kind == CONSTRUCT_AND;
        Fork left = follow_test(follower, test->child, path);
        Fork right =
            follow_test(follower, test->child->next, is_and ? left.if_true : left.if_false);
        return is_and ? (Fork){right.if_true, either(follower, left.if_false, right.if_false)}
                      : (Fork){either(follower, left.if_true, right.if_true), right.if_false};
    }
    const char *formula = g_hash_table_lookup(follower->formulas, test);
    if (!formula && test->kind == CONSTRUCT_NOT) {
        Fork inner = follow_test(follower, test->child, path);
        return (Fork){inner.if_false, inner.if_true};
    }
    path = follow(follower, test, path);
    return (Fork){narrow(follower, path, formula, true), narrow(follower, path, formula, false)};
}

static Path follow_choice(Follower *follower, const Construct *test, Path path)
{
    bool was_under = follower->is_under_null_test;
    unsigned null_tests = follower->null_tests;
    Fork fork = follow_test(follower, test, path);
    follower->is_under_null_test = follower->null_tests > null_tests;
    Path first = follow(follower, test->next, fork.if_true);
    Path second = follow(follower, test->next->next, fork.if_false);
    follower->is_under_null_test = was_under;
    return first == fork.if_true && second == fork.if_false ? path
                                                            : either(follower, first, second);
}

/* Follows the body of a loop or a switch, and returns the paths that end it or break out. */
static Path follow_body(Follower *follower, const Construct *body, Path path)
{
    Path outer = follower->broken;
    follower->broken = NULL;
    path = follow(follower, body, path);
    path = either(follower, path, follower->broken);
    follower->broken = outer;
    return path;
}

static Path follow_loop(Follower *follower, const Construct *loop, Path path)
{
    const Construct *test = loop->child->next;
    path = follow(follower, loop->child, path);
    Path entered = narrow(follower, follow_test(follower, test, path).if_true,
                          g_hash_table_lookup(follower->formulas, loop), true);
    follow(follower, test->next, follow_body(follower, test->next->next, entered));
    return path;
}

static Path follow_switch(Follower *follower, const Construct *value, Path path)
{
    Path outer = follower->switched;
    path = follower->switched = follow(follower, value, path);
    follow_body(follower, value->next, NULL);
    follower->switched = outer;
    return path;
}

static Path follow_function(const Follower *outer, const Symbol *function, const Variable *holder)
{
    g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) jumps = g_hash_table_new(g_str_hash, g_str_equal);
    Follower follower = {outer->operands, outer->name,    outer->formulas, outer->strings,
                         copies,          outer->callees, .jumps = jumps};
    if (holder)
        g_hash_table_add(copies, (void *)holder);
    follow(&follower, function->body, ALWAYS);
    return follower.misuse;
}

/* The C library needs real objects. Stubs do not look at their arguments. */
static bool misuses_argument(Follower *follower, const Symbol *function, guint index)
{
    const char *name = function->variable->name;
    if (!function->body)
        return function->is_system && !g_str_equal(name, "free") && !g_str_equal(name, "realloc");
    if (index >= function->parameters->len)
        return false;
    void *parameter = (void *)symbol_parameter(function, index);
    if (!g_hash_table_contains(follower->callees, parameter)) {
        g_hash_table_insert(follower->callees, parameter, NULL);
        g_hash_table_insert(follower->callees, parameter,
                            (void *)follow_function(follower, function, parameter));
    }
    return g_hash_table_lookup(follower->callees, parameter) != NULL;
}

static bool is_misuse(Follower *follower, const Construct *construct)
{
    if (construct->kind != CONSTRUCT_CALL)
        return construct->kind == CONSTRUCT_DEREFERENCE && is_null(follower, construct->child);
    if (is_null(follower, construct->child) ||
        (construct->never_returns && follower->is_under_null_test))
        return true;
    const Symbol *function = program_callee(follower->operands->program, construct);
    guint index = 0;
    for (const Construct *argument = construct->child->next; function && argument;
         argument = argument->next, index++)
        if (is_null(follower, argument) && misuses_argument(follower, function, index))
            return true;
    return false;
}

static Path follow_store(Follower *follower, const Construct *store, Path path)
{
    const Construct *object = store->kind == CONSTRUCT_ASSIGN ? store->child : NULL;
    if (!is_null(follower, object ? object->next : store->child))
        return object && is_operand(follower, object) ? NULL : path;
    if (!object || object->kind == CONSTRUCT_VARIABLE)
        g_hash_table_add(follower->copies, (void *)(object ? object : store)->variable);
    return path;
}

/* What evaluates all of its children, and then has its own effect. */
static Path follow_plain(Follower *follower, const Construct *construct, Path path)
{
    for (const Construct *child = construct->child; child; child = child->next)
        path = follow(follower, child, path);
    if (path && is_misuse(follower, construct)) {
        follower->misuse = either(follower, follower->misuse, path);
        return NULL;
    }
    if (construct->kind == CONSTRUCT_ASSIGN || construct->kind == CONSTRUCT_DECLARE)
        return follow_store(follower, construct, path);
    return construct->kind == CONSTRUCT_RETURN || construct->never_returns ? NULL : path;
}

static Path jumps_to(Follower *follower, const char *label, Path more)
{
    return either(follower, more, label ? g_hash_table_lookup(follower->jumps, label) : NULL);
}

/* Returns the path that goes on after the construct. */
static Path follow(Follower *follower, const Construct *construct, Path path)
{
    const Construct *first = construct->child;
    switch (construct->kind) {
    case CONSTRUCT_AND:
    case CONSTRUCT_OR:
        follow_test(follower, construct, path);
        return path;
    case CONSTRUCT_IF:
    case CONSTRUCT_CHOOSE:
        return follow_choice(follower, first, path);
    case CONSTRUCT_LOOP:
        return follow_loop(follower, construct, path);
    case CONSTRUCT_DO:
        return follow(follower, first->next, follow_body(follower, first, path));
    case CONSTRUCT_SWITCH:
        return follow_switch(follower, first, path);
    case CONSTRUCT_CASE:
        return follow(follower, first->next->next,
                      either(follower, path,
                             narrow(follower, follower->switched,
                                    g_hash_table_lookup(follower->formulas, construct), true)));
    case CONSTRUCT_LABEL:
        return follow(follower, first, jumps_to(follower, construct->name, path));
    case CONSTRUCT_GOTO:
        if (construct->name)
            g_hash_table_insert(follower->jumps, (char *)construct->name,
                                (char *)jumps_to(follower, construct->name, path));
        return NULL;
    case CONSTRUCT_BREAK:
    case CONSTRUCT_CONTINUE:
        follower->broken = either(follower, follower->broken, path);
        return NULL;
    default:
        return follow_plain(follower, construct, path);
    }
}

char *nulls_find_misuse(const Operands *operands, const Operand *operand, GHashTable *formulas)
{
    g_autoptr(GHashTable) callees = g_hash_table_new(NULL, NULL);
    Follower top = {operands, operand->name, formulas, g_string_chunk_new(256), .callees = callees};
    char *misuse = g_strdup(follow_function(&top, operands->function, NULL));
    g_string_chunk_free(top.strings);
    return misuse;
}
