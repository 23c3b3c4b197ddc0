#include "frontend/lowering/interpret.h"

#include "frontend/libclang/constants.h"
#include "frontend/libclang/disputes.h"
#include "frontend/libclang/variable_size.h"
#include "frontend/predicates/operators.h"
#include "frontend/tokens/dialect.h"
#include "meaning/meaning.h"

/* In tokens. Each link of a->b->c is named, which must not cost the square of its length. */
enum { LONGEST_NAME = 400 };

static bool has_flag(const Compiled *compiled, const char *flag)
{
    return compiled->options->flags && g_strv_contains(compiled->options->flags, flag);
}

void interpreter_init(Interpreter *interpreter, const Compiled *compiled)
{
    const Sites *sites = compiled->sites;
    Program *whole = compiled->options->program;
    types_init(&interpreter->types, whole ? whole : program_new(),
               dialect_bits(sites, "__SIZEOF_POINTER__"), dialect_bits(sites, "__SIZEOF_INT__"));
    interpreter->types.has_unsigned_bit_fields =
        has_flag(compiled, "-funsigned-bitfields") || has_flag(compiled, "-fno-signed-bitfields");
    interpreter->types.is_whole = whole != NULL;
    interpreter->callees = g_hash_table_new(NULL, NULL);
}

void interpreter_clear(Interpreter *interpreter)
{
    types_clear(&interpreter->types);
    if (!interpreter->types.is_whole)
        program_free(interpreter->types.program);
    g_hash_table_unref(interpreter->callees);
}

/* The expression, or the macro use that is just it in parentheses. */
static char *words(const Construct *construct, void *data)
{
    const Syntax *syntax = data;
    Node *best = construct->source;
    uint32_t depth = UINT32_MAX;
    for (Node *node = best; depth > 0; node = node->parent) {
        Extent extent = syntax_extent(syntax, node);
        if (extent.first > extent.last || extent.last - extent.first > LONGEST_NAME)
            return g_strdup("(a long expression)");
        uint32_t found = written_describe(syntax->compiled, extent).depth;
        best = found < depth ? node : best;
        depth = MIN(found, depth);
        bool only_truth_matters =
            construct->kind > CONSTRUCT_ADDRESS && construct->kind <= CONSTRUCT_OR;
        bool is_wrapped = only_truth_matters && operator_above(syntax, node) &&
                          operator_role(syntax, node->parent) == ROLE_WRAPPER;
        if (!is_wrapped && node_unwrapped(node->parent) == node->parent)
            break;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    written_append(syntax->compiled, syntax_extent(syntax, best), text);
    return g_utf8_make_valid(text->str, -1);
}

static bool has_hidden_flow(const Syntax *syntax)
{
    for (Node *node = syntax->root; node; node = node_next(node, syntax->root)) {
        Extent hidden = variable_size_code(syntax, node);
        if (hidden.first <= hidden.last)
            return true;
    }
    Extent extent = syntax_extent(syntax, syntax->root);
    return compiled_has_flag(syntax->compiled, extent.first, extent.last,
                             CODE_PARALLEL | CODE_RESUMES | CODE_CLEANS_UP | CODE_FAULTED);
}

static void withhold(Unit *unit, uint32_t first, const char *reason)
{
    for (uint32_t i = first; i < unit->predicates->len; i++)
        g_array_index(unit->predicates, Predicate, i).withheld = reason;
}

/* Gives the reasons to the predicates that hold a float, or a size or an offset. */
static void withhold_where_used(const Syntax *syntax, const char *floats, const char *layout)
{
    GArray *predicates = syntax->compiled->unit->predicates;
    for (Node *node = syntax->root; node; node = node_next(node, syntax->root)) {
        const char *reason = NULL;
        if (floats && cursor_is_float(node->cursor))
            reason = floats;
        else if (layout && cursor_is_expression(node->cursor) && is_fixed(syntax, node) &&
                 !(node->parent && cursor_is_expression(node->parent->cursor) &&
                   is_fixed(syntax, node->parent)) &&
                 disputes_value(syntax, node))
            reason = layout;
        const Node *root = reason ? node : NULL;
        while (root && !root->predicate)
            root = root->parent;
        if (root)
            g_array_index(predicates, Predicate, root->predicate - 1).withheld = reason;
    }
}

void interpret_function(Interpreter *interpreter, const Syntax *syntax, uint32_t first,
                        bool follows_error)
{
    static const char mistyped[] = "the compiler may give the function other types than libclang";
    Unit *unit = syntax->compiled->unit;
    const Trust *trust = &syntax->compiled->trust;
    const char *obstacle = trust->doubts_all        ? trust->doubts_all
                           : follows_error          ? "libclang cannot read an earlier declaration"
                           : disputes_types(syntax) ? mistyped
                                                    : NULL;
    if (obstacle) {
        withhold(unit, first, obstacle);
        return;
    }
    Translator translator = {syntax, &interpreter->types, program_new(), interpreter->callees,
                             .in_predicate = false};
    Construct *body = translate_statement(&translator, node_last_child(syntax->root));
    const char *floats = translator.has_subnormal ? TRUST_SUBNORMAL : trust->doubts_floats;
    MeaningOptions options = {words, (void *)syntax, interpreter->types.pointer_bits,
                              translator.is_incomplete || has_hidden_flow(syntax), floats != NULL};
    if (floats || trust->doubts_layout)
        withhold_where_used(syntax, floats, trust->doubts_layout);
    if (options.distrusts_flow)
        withhold(unit, first, "setjmp, OpenMP, a cleanup or the like hides the function's flow");
    if (translator.is_mistyped)
        withhold(unit, first, mistyped);
    else
        meaning_of_function(unit, first, body, &options);
    program_free(translator.program);
}
