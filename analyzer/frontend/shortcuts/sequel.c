#include "frontend/shortcuts/sequel.h"

#include "frontend/shortcuts/effects.h"

/* In syntax nodes, and in tokens. */
enum { LONGEST_WAY = 200, LARGEST_LOOP = 2000 };

static const unsigned reading = EFFECT_FOLLOWS | EFFECT_NAMES_GLOBAL;

typedef struct {
    const Syntax *syntax;
    /* The first test, as long as what it read can be read again without a crash; else NULL. */
    Node *reader;
    int steps;
} Way;

static bool is_harmless(Way *way, Node *top)
{
    bool has_read = false;
    for (Node *node = top; node;) {
        unsigned effects = effects_of(way->syntax, node);
        /* Objects are set after their new value is read, so the order of the tree does not tell. */
        if (effects & EFFECT_SETS_LOCAL)
            way->reader = NULL;
        bool reads = effects & reading;
        has_read |= reads;
        if (++way->steps > LONGEST_WAY ||
            (effects & ~(reading | EFFECT_SETS_LOCAL | EFFECT_BRANCHES)) ||
            (has_read && !way->reader) ||
            (reads && !effects_repeat(way->syntax, node, way->reader)))
            return false;
        node = reads ? node_after(node, top) : node_next(node, top);
    }
    return true;
}

/* The operand of typeof is in the tree, though it is not evaluated. */
static bool is_read_in_name_only(const Syntax *syntax, Node *node, unsigned effects)
{
    if (!(effects & reading) || !syntax->has_unevaluated_operands)
        return false;
    uint32_t first = syntax_extent(syntax, node).first;
    return compiled_has_flag(syntax->compiled, first, first, CODE_UNEVALUATED);
}

/* Whether the test surely reads all that it names, and changes nothing. */
static bool only_reads(const Syntax *syntax, Node *test)
{
    int steps = 0;
    for (Node *node = test; node; node = node_next(node, test)) {
        bool takes_address =
            node_kind(node) == CXCursor_UnaryOperator &&
            libclang.getCursorUnaryOperatorKind(node->cursor) == CXUnaryOperator_AddrOf;
        unsigned allowed = reading | (node->is_claimed ? EFFECT_BRANCHES : 0);
        unsigned effects = effects_of(syntax, node);
        if (++steps > LONGEST_WAY || takes_address || (node != test && node->predicate) ||
            (effects & ~allowed) || is_read_in_name_only(syntax, node, effects))
            return false;
    }
    return true;
}

/* A jump into a loop would come round to its start. Each label has a colon that no `?` explains. */
static bool has_no_label(const Syntax *syntax, Node *loop)
{
    Extent extent = syntax_extent(syntax, loop);
    if (extent.last - extent.first > LARGEST_LOOP)
        return false;
    int colons = 0;
    for (uint32_t i = extent.first; i <= extent.last; i++)
        colons += compiled_is(syntax->compiled, i, ":") - compiled_is(syntax->compiled, i, "?");
    return colons == 0;
}

/* Whether each round shows that the running test came through the loop's start. After a call,
 * another test may be running. */
static bool proves_its_start(const Syntax *syntax, Node *loop)
{
    if (!has_no_label(syntax, loop))
        return false;
    for (Node *node = loop; node; node = node_next(node, loop))
        if (node_kind(node) == CXCursor_CallExpr && (effects_of(syntax, node) & EFFECT_OTHER))
            return false;
    return true;
}

/* libclang drops statements after some errors, so the tokens must meet. */
static bool starts_at(const Syntax *syntax, Node *statement, uint32_t token)
{
    return statement && syntax_extent(syntax, statement).first == token;
}

static Node *next_statement(const Syntax *syntax, Node *statement)
{
    while (node_kind(statement->parent) == CXCursor_LabelStmt ||
           node_kind(statement->parent) == CXCursor_CaseStmt ||
           node_kind(statement->parent) == CXCursor_DefaultStmt)
        statement = statement->parent;
    bool has_next =
        node_kind(statement->parent) == CXCursor_CompoundStmt &&
        starts_at(syntax, statement->next, syntax_statement_extent(syntax, statement).last + 1);
    return has_next ? statement->next : NULL;
}

static Node *harmless_test(Way *way, Node *test)
{
    return test && test->predicate && is_harmless(way, test) ? test : NULL;
}

/* Returns the predicate with which the expression starts. */
static Node *first_in_expression(Way *way, Node *node)
{
    while (node && !node->predicate) {
        Node *inner = node_unwrapped(node);
        if (inner != node)
            node = node->child;
        else if (node_kind(node) == CXCursor_ConditionalOperator)
            return harmless_test(way, node->child);
        else
            return NULL;
    }
    return harmless_test(way, node);
}

static Node *first_in_statements(Way *way, Node *statement, bool goes_on);

static Node *first_in_for(Way *way, Node *loop)
{
    Node *parts[FOR_PART_COUNT];
    syntax_for_parts(way->syntax, loop, parts);
    uint32_t start = syntax_extent(way->syntax, loop).first + 2;
    bool starts_well = parts[FOR_START] ? is_harmless(way, parts[FOR_START])
                                        : compiled_is(way->syntax->compiled, start, ";");
    return starts_well ? harmless_test(way, parts[FOR_TEST]) : NULL;
}

static Node *first_in_statement(Way *way, Node *node)
{
    const Syntax *syntax = way->syntax;
    switch (node_kind(node)) {
    case CXCursor_CompoundStmt:
        return starts_at(syntax, node->child, syntax_extent(syntax, node).first + 1)
                   ? first_in_statements(way, node->child, true)
                   : NULL;
    case CXCursor_IfStmt:
        return harmless_test(way, node->child);
    case CXCursor_WhileStmt:
        return proves_its_start(syntax, node) ? harmless_test(way, node->child) : NULL;
    case CXCursor_ForStmt:
        return proves_its_start(syntax, node) ? first_in_for(way, node) : NULL;
    case CXCursor_DoStmt:
        return proves_its_start(syntax, node) ? first_in_statements(way, node->child, false) : NULL;
    case CXCursor_ReturnStmt:
        return first_in_expression(way, node->child);
    default:
        return first_in_expression(way, node);
    }
}

static bool is_simple(const Node *statement)
{
    enum CXCursorKind kind = node_kind(statement);
    return kind == CXCursor_DeclStmt || kind == CXCursor_NullStmt ||
           (kind >= CXCursor_FirstExpr && kind <= CXCursor_LastExpr);
}

/* Passes over harmless declarations and expressions if the way `goes_on` after the first. */
static Node *first_in_statements(Way *way, Node *statement, bool goes_on)
{
    while (statement && goes_on && is_simple(statement) && is_harmless(way, statement))
        statement = next_statement(way->syntax, statement);
    return statement && ++way->steps <= LONGEST_WAY ? first_in_statement(way, statement) : NULL;
}

static bool ends_in_jump(const Syntax *syntax, Node *statement)
{
    while (node_kind(statement) == CXCursor_CompoundStmt) {
        Node *last = node_last_child(statement);
        if (!last ||
            syntax_statement_extent(syntax, last).last + 1 != syntax_extent(syntax, statement).last)
            return false;
        statement = last;
    }
    enum CXCursorKind kind = node_kind(statement);
    return kind == CXCursor_ReturnStmt || kind == CXCursor_GotoStmt || kind == CXCursor_BreakStmt ||
           kind == CXCursor_ContinueStmt;
}

Node *sequel_find(const Syntax *syntax, Node *test, bool result)
{
    Node *owner = test->parent;
    enum CXCursorKind kind = node_kind(owner);
    bool is_choice = kind == CXCursor_IfStmt || kind == CXCursor_ConditionalOperator;
    bool enters_loop = result && (kind == CXCursor_WhileStmt || kind == CXCursor_ForStmt);
    if (!test->next || !(is_choice || enters_loop))
        return NULL;
    Way way = {syntax, only_reads(syntax, test) ? test : NULL, 0};
    Node *arm = enters_loop ? node_last_child(owner) : result ? test->next : test->next->next;
    if (arm)
        return first_in_statements(&way, arm, false);
    return ends_in_jump(syntax, test->next)
               ? first_in_statements(&way, next_statement(syntax, owner), true)
               : NULL;
}
