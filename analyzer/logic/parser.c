/* Operator precedence with explicit stacks, so that nesting has no limit. */
#include "logic/parser.h"

#include "logic/clause_syntax.h"

/* Stands on the operator stack for an open bracket. */
#define BRACKET FORMULA_CLAUSE

static const int precedence[] = {
    [BRACKET] = 0,     [FORMULA_IFF] = 1, [FORMULA_IMPLIES] = 2, [FORMULA_OR] = 3,
    [FORMULA_XOR] = 4, [FORMULA_AND] = 5, [FORMULA_NOT] = 6,
};

typedef struct {
    const char *text;
    const Token *tokens;
    uint32_t at;
    ParsedFormula *parsed;
    /* A clause's key to its number. */
    GHashTable *numbers;
    /* Each has room for one element per token. */
    FormulaKind *operators;
    uint32_t operator_count;
    uint32_t *operands;
    uint32_t operand_count;
    /* How many brackets are open. */
    uint32_t depth;
} Parser;

static void add_leaf(Parser *parser, GArray *leaves, uint32_t end)
{
    const char *start = parser->tokens[parser->at].start;
    const Token *last = &parser->tokens[end - 1];
    ParsedLeaf leaf = {
        g_strndup(start, (size_t)(last->start - start) + last->length),
        (size_t)(start - parser->text),
        clause_syntax_doubt(parser->tokens, parser->at, end),
    };
    g_array_append_val(leaves, leaf);
}

static uint32_t number_clause(Parser *parser, uint32_t end)
{
    GArray *clauses = parser->parsed->clauses;
    if (!parser->parsed->formula->short_circuit) {
        g_autofree char *key = clause_syntax_key(parser->tokens, parser->at, end);
        gpointer number;
        if (g_hash_table_lookup_extended(parser->numbers, key, NULL, &number))
            return GPOINTER_TO_UINT(number);
        g_hash_table_insert(parser->numbers, g_steal_pointer(&key), GUINT_TO_POINTER(clauses->len));
    }
    add_leaf(parser, clauses, end);
    return clauses->len - 1;
}

static bool parse_leaf(Parser *parser, GError **error)
{
    const Token *first = &parser->tokens[parser->at];
    Formula *formula = parser->parsed->formula;
    uint32_t end;
    if (!clause_syntax_scan(parser->text, parser->tokens, parser->at, &end, error))
        return false;
    uint32_t *operand = &parser->operands[parser->operand_count++];
    bool is_true = token_is(first, " true 1 ⊤ ");
    if (end == parser->at + 1 && (is_true || token_is(first, " false 0 ⊥ "))) {
        add_leaf(parser, parser->parsed->constants, end);
        *operand = formula_add(formula, is_true ? FORMULA_TRUE : FORMULA_FALSE, 0, 0);
    } else {
        *operand = formula_add(formula, FORMULA_CLAUSE, number_clause(parser, end), 0);
    }
    parser->at = end;
    if (formula->clause_count <= FORMULA_MAX_CLAUSES &&
        formula->node_count + parser->operator_count - parser->depth <= PARSER_MAX_NODES)
        return true;
    return syntax_error(error, parser->text, first->start,
                        "a formula may have %d clauses, and %d operands and operators; split it",
                        FORMULA_MAX_CLAUSES, PARSER_MAX_NODES);
}

/* Applies the waiting operators that bind at least as tightly as `least`. */
static void reduce(Parser *parser, int least)
{
    while (parser->operator_count &&
           precedence[parser->operators[parser->operator_count - 1]] >= least) {
        FormulaKind kind = parser->operators[--parser->operator_count];
        uint32_t right = kind == FORMULA_NOT ? 0 : parser->operands[--parser->operand_count];
        uint32_t *left = &parser->operands[parser->operand_count - 1];
        *left = formula_add(parser->parsed->formula, kind, *left, right);
    }
}

/* Reads a leaf, with the `!` and brackets before it and the brackets after. */
static bool parse_operand(Parser *parser, GError **error)
{
    for (;; parser->at++) {
        const Token *token = &parser->tokens[parser->at];
        bool is_not = token->kind == TOKEN_LOGIC && token->logic == FORMULA_NOT;
        if (!is_not && !clause_syntax_is_group(parser->tokens, parser->at))
            break;
        parser->operators[parser->operator_count++] = is_not ? FORMULA_NOT : BRACKET;
        parser->depth += !is_not;
    }
    if (!parse_leaf(parser, error))
        return false;
    for (; parser->tokens[parser->at].kind == TOKEN_CLOSE; parser->at++) {
        reduce(parser, precedence[BRACKET] + 1);
        parser->operator_count--;
        parser->depth--;
    }
    return true;
}

static bool parse_all(Parser *parser, GError **error)
{
    while (parse_operand(parser, error)) {
        const Token *token = &parser->tokens[parser->at++];
        if (token->kind == TOKEN_END) {
            reduce(parser, 0);
            return true;
        }
        bool groups_rightwards = token->logic == FORMULA_IMPLIES;
        reduce(parser, precedence[token->logic] + groups_rightwards);
        parser->operators[parser->operator_count++] = token->logic;
    }
    return false;
}

static void clear_leaf(gpointer leaf)
{
    g_free(((ParsedLeaf *)leaf)->text);
}

static GArray *leaves_new(void)
{
    GArray *leaves = g_array_new(false, false, sizeof(ParsedLeaf));
    g_array_set_clear_func(leaves, clear_leaf);
    return leaves;
}

ParsedFormula *formula_parse(const char *text, bool short_circuit, GError **error)
{
    g_autoptr(GArray) tokens = lexer_split(text, error);
    if (!tokens)
        return NULL;
    g_autoptr(ParsedFormula) parsed = g_new(ParsedFormula, 1);
    *parsed = (ParsedFormula){formula_new(short_circuit), leaves_new(), leaves_new()};
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree FormulaKind *operators = g_new(FormulaKind, tokens->len);
    g_autofree uint32_t *operands = g_new(uint32_t, tokens->len);
    Parser parser = {
        .text = text,
        .tokens = (const Token *)tokens->data,
        .parsed = parsed,
        .numbers = numbers,
        .operators = operators,
        .operands = operands,
    };
    return parse_all(&parser, error) ? g_steal_pointer(&parsed) : NULL;
}

void parsed_formula_free(ParsedFormula *parsed)
{
    if (!parsed)
        return;
    formula_free(parsed->formula);
    g_array_unref(parsed->clauses);
    g_array_unref(parsed->constants);
    g_free(parsed);
}
