/* Writes formulas in letters. */
#include "logic/formula.h"

static const struct {
    const char *text;
    /* Whether the same operator reads rightly without parentheses on that side. */
    bool chains_left;
    bool chains_right;
} spellings[] = {
    [FORMULA_AND] = {" && ", true, true},         [FORMULA_OR] = {" || ", true, true},
    [FORMULA_IMPLIES] = {" -> ", false, false},   [FORMULA_STRICT_AND] = {" & ", true, true},
    [FORMULA_STRICT_OR] = {" | ", true, true},    [FORMULA_XOR] = {" ^ ", true, true},
    [FORMULA_NOT_EQUAL] = {" != ", false, false}, [FORMULA_EQUAL] = {" == ", false, false},
    [FORMULA_IFF] = {" <-> ", false, false},
};

const char *clause_letter(uint32_t clause, char buffer[CLAUSE_LETTER_SIZE])
{
    size_t length = 0;
    for (uint64_t rest = (uint64_t)clause + 1; rest; rest = (rest - 1) / 26)
        buffer[length++] = (char)('a' + (rest - 1) % 26);
    buffer[length] = '\0';
    return g_strreverse(buffer);
}

/* What is still to be written: some text, or else a node. */
typedef struct {
    const char *text;
    uint32_t node;
} Pending;

static void push(GArray *stack, const char *text, uint32_t node)
{
    Pending pending = {text, node};
    g_array_append_val(stack, pending);
}

static void push_operand(GArray *stack, const Formula *formula, FormulaKind outer, uint32_t operand,
                         bool chains)
{
    FormulaKind inner = formula->nodes[operand].kind;
    bool is_wrapped = formula_kind_is_binary(inner) && !(chains && inner == outer);
    if (is_wrapped)
        push(stack, ")", 0);
    push(stack, NULL, operand);
    if (is_wrapped)
        push(stack, "(", 0);
}

static void write_node(GString *text, GArray *stack, const Formula *formula, FormulaNode node)
{
    char letter[CLAUSE_LETTER_SIZE];
    if (node.kind == FORMULA_CLAUSE) {
        g_string_append(text, clause_letter(node.left, letter));
    } else if (node.kind == FORMULA_NOT) {
        g_string_append_c(text, '!');
        push_operand(stack, formula, node.kind, node.left, false);
    } else if (formula_kind_is_binary(node.kind)) {
        push_operand(stack, formula, node.kind, node.right, spellings[node.kind].chains_right);
        push(stack, spellings[node.kind].text, 0);
        push_operand(stack, formula, node.kind, node.left, spellings[node.kind].chains_left);
    } else {
        g_string_append(text, node.kind == FORMULA_TRUE ? "1" : "0");
    }
}

char *formula_text(const Formula *formula)
{
    if (formula->node_count == 1 && formula->clause_count == 1)
        return g_strdup("a");
    GString *text = g_string_new(NULL);
    g_autoptr(GArray) stack = g_array_sized_new(false, false, sizeof(Pending), 16);
    push(stack, NULL, formula_root(formula));
    while (stack->len) {
        Pending next = g_array_index(stack, Pending, stack->len - 1);
        g_array_set_size(stack, stack->len - 1);
        if (next.text)
            g_string_append(text, next.text);
        else
            write_node(text, stack, formula, formula->nodes[next.node]);
    }
    return g_string_free(text, false);
}
