#include "report/truth_table.h"

#include <string.h>

static void append_heading(GString *out, const TruthTable *table)
{
    g_string_append(out, "Truth table\n   row ");
    for (uint32_t clause = 0; clause < table->formula->clause_count; clause++) {
        char letter[CLAUSE_LETTER_SIZE];
        g_string_append_printf(out, " %s", clause_letter(clause, letter));
    }
    g_string_append(out, "  result  determined by\n");
}

static void append_row(GString *out, const TruthTable *table, uint32_t row)
{
    char letter[CLAUSE_LETTER_SIZE];
    const char *vector = truth_table_vector(table, row);
    g_string_append_printf(out, "  %4u ", row + 1);
    for (uint32_t clause = 0; vector[clause]; clause++) {
        int width = (int)strlen(clause_letter(clause, letter));
        g_string_append_printf(out, " %*c", width, vector[clause]);
    }
    g_string_append(out, table->results[row] ? "  true   " : "  false  ");
    for (uint32_t clause = 0; vector[clause]; clause++) {
        bool determines = truth_table_determines(table, row, clause);
        int width = (int)strlen(clause_letter(clause, letter));
        g_string_append_printf(out, " %*s", width, determines ? letter : "");
    }
    if (!truth_table_is_possible(table, row))
        g_string_append(out, "  (impossible)");
    while (out->str[out->len - 1] == ' ')
        g_string_truncate(out, out->len - 1);
    g_string_append_c(out, '\n');
}

static void append_rows(GString *out, const GArray *rows)
{
    for (uint32_t i = 0; i < rows->len; i++)
        g_string_append_printf(out, "%s%u", i ? "," : "", g_array_index(rows, uint32_t, i) + 1);
}

static void append_product(GString *out, const RowProduct *product)
{
    bool is_one_pair = product->rows[true]->len == 1 && product->rows[false]->len == 1;
    g_string_append(out, is_one_pair ? " (" : " {");
    append_rows(out, product->rows[true]);
    g_string_append(out, is_one_pair ? "," : "}x{");
    append_rows(out, product->rows[false]);
    g_string_append(out, is_one_pair ? ")" : "}");
}

static void append_pairs(GString *out, const TruthTable *table, uint32_t clause)
{
    char letter[CLAUSE_LETTER_SIZE];
    g_string_append_printf(out, "\n  Major clause %s\n", clause_letter(clause, letter));
    for (const PairRule *rule = pair_rules; rule < pair_rules + PAIR_RULE_COUNT; rule++) {
        g_autoptr(GArray) products = truth_table_pairs(table, clause, rule);
        g_string_append_printf(out, "    %-9s", rule->label);
        for (uint32_t i = 0; i < products->len; i++)
            append_product(out, &g_array_index(products, RowProduct, i));
        g_string_append(out, products->len ? "\n" : " none\n");
    }
}

char *truth_table_text(const TruthTable *table)
{
    GString *out = g_string_new(NULL);
    append_heading(out, table);
    for (uint32_t row = 0; row < table->row_count; row++)
        append_row(out, table, row);
    g_string_append(out,
                    "\nRow pairs: the major clause is true in the first row and false in the "
                    "second.\n{1,2}x{3,4} means either of 1 and 2 with either of 3 and 4. p is "
                    "the result.\n");
    for (uint32_t clause = 0; clause < table->formula->clause_count; clause++)
        append_pairs(out, table, clause);
    return g_string_free(out, false);
}
