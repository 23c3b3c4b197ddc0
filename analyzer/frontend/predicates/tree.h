/* The logical tree of one expression: its formula, and the syntax behind each node. */
#pragma once

#include "frontend/libclang/syntax.h"

typedef struct {
    /* The operator or the leaf itself. */
    Node *core;
    /* The widest expression with the node's truth value, or with the opposite one. */
    Node *widest;
    bool inverted;
} TreeNode;

typedef struct {
    Formula *formula;
    GArray *nodes; /* TreeNode, one for each node of the formula */
    /* It has more clauses than CLAUSE_LIMIT, so the rest is not complete. */
    bool is_too_large;
} Tree;

/* Claims the operators that it takes in. The caller clears the tree. */
void tree_init(Tree *tree, const Syntax *syntax, Node *root);
void tree_clear(Tree *tree);

static inline const TreeNode *tree_node(const Tree *tree, uint32_t index)
{
    return &g_array_index(tree->nodes, TreeNode, index);
}
