/* The one reader of written expressions: formulas, the clauses of models, and contracts. */
#pragma once

#include "expr/lexeme.h"

typedef enum {
    /* A name, a number, a string or a placeholder. */
    EXPR_ATOM,
    /* `left` is what they hold. It is NULL if they are empty or hold something else than an
     * expression, such as a type or a query. */
    EXPR_BRACKETS,
    /* A call or an index: `right` is the brackets. */
    EXPR_APPLY,
    /* These have their operand in `left`. */
    EXPR_PREFIX,
    EXPR_POSTFIX,
    EXPR_BINARY,
} ExprKind;

typedef struct Expr {
    ExprKind kind;
    ExprOperator op;
    /* It is an operator or a group of the formula, and not part of a clause. */
    bool is_logic;
    /* NOT IN, NOT BETWEEN and the like. */
    bool is_negated;
    /* Its lexemes, from `first` to before `end`, and the one that is its operator. */
    const Lexeme *first;
    const Lexeme *end;
    const Lexeme *sign;
    const struct Expr *left;
    const struct Expr *right;
} Expr;

/* It points into the text. It can be as deep as the text is long, so whatever recurses over it sets
 * a limit first. */
typedef struct {
    const Expr *root;
    GArray *lexemes;
    Expr *nodes;
} ExprTree;

/* Returns NULL on an error. Its message gives the column, and then the line with a caret under the
 * place; in ACSL, which is quoted whole, it gives only the cause. */
ExprTree *expr_parse(const char *text, Notation notation, GError **error);
void expr_tree_free(ExprTree *tree);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ExprTree, expr_tree_free)

/* Returns what the parentheses around it hold, or the expression itself. */
const Expr *expr_unwrap(const Expr *expr);

static inline bool expr_is(const Expr *expr, ExprOperator op)
{
    return expr->kind == EXPR_BINARY && expr->op == op;
}

static inline bool expr_is_comparison(const Expr *expr)
{
    return expr->kind == EXPR_BINARY && expr->op >= EXPR_EQUAL && expr->op <= EXPR_GREATER_EQUAL;
}
