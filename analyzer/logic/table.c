#include "logic/table.h"

#include "logic/pairs.h"
#include "logic/vector.h"

const PairRule pair_rules[PAIR_RULE_COUNT] = {
    {"gacc", "GACC", true, false, RESULTS_ANY},
    {"cacc", "CACC", true, false, RESULTS_DIFFER},
    {"racc", "RACC", true, true, RESULTS_DIFFER},
    {"gicc_true", "GICC p=T", false, false, RESULTS_TRUE},
    {"gicc_false", "GICC p=F", false, false, RESULTS_FALSE},
    {"ricc_true", "RICC p=T", false, true, RESULTS_TRUE},
    {"ricc_false", "RICC p=F", false, true, RESULTS_FALSE},
};

TruthTable *truth_table_new(const Formula *formula)
{
    VectorSet *vectors = formula_vectors(formula, TABLE_MAX_ROWS);
    if (!vectors)
        return NULL;
    TruthTable *table = g_new(TruthTable, 1);
    *table = (TruthTable){formula,
                          vectors->count,
                          vectors,
                          g_new(bool, vectors->count),
                          g_malloc0_n(vectors->count, vectors->width + 1),
                          NULL};
    for (uint32_t row = 0; row < table->row_count; row++) {
        table->results[row] = vector_mark(formula, truth_table_vector(table, row),
                                          table->marks + (size_t)row * vectors->width);
    }
    return table;
}

void truth_table_free(TruthTable *table)
{
    if (!table)
        return;
    vector_set_free(table->vectors);
    g_free(table->results);
    g_free(table->marks);
    g_free(table);
}

const char *truth_table_vector(const TruthTable *table, uint32_t row)
{
    return vector_set_at(table->vectors, table->row_count - 1 - row);
}

bool truth_table_is_possible(const TruthTable *table, uint32_t row)
{
    return !vector_set_matches(table->impossible, truth_table_vector(table, row));
}

bool truth_table_determines(const TruthTable *table, uint32_t row, uint32_t clause)
{
    return table->marks[(size_t)row * table->vectors->width + clause] & MARKS_GAVE;
}

static GArray *rows_new(void)
{
    return g_array_new(false, false, sizeof(uint32_t));
}

static GArray *select_rows(const TruthTable *table, uint32_t clause, bool is_active, char value,
                           Values results)
{
    GArray *rows = rows_new();
    for (uint32_t row = 0; row < table->row_count; row++) {
        if (truth_table_vector(table, row)[clause] == value &&
            truth_table_determines(table, row, clause) == is_active &&
            values_have(results, table->results[row]) && truth_table_is_possible(table, row))
            g_array_append_val(rows, row);
    }
    return rows;
}

static void add_product(GArray *products, GArray *with_true, GArray *with_false)
{
    if (!with_true->len || !with_false->len)
        return;
    RowProduct product = {{g_array_ref(with_false), g_array_ref(with_true)}};
    g_array_append_val(products, product);
}

static void add_agreeing(GArray *products, const TruthTable *table, uint32_t clause, uint32_t row,
                         const GArray *others)
{
    const char *vector = truth_table_vector(table, row);
    g_autoptr(GArray) own = rows_new();
    g_autoptr(GArray) partners = rows_new();
    g_array_append_val(own, row);
    for (uint32_t i = 0; i < others->len; i++) {
        uint32_t other = g_array_index(others, uint32_t, i);
        const char *candidate = truth_table_vector(table, other);
        if (memcmp(vector, candidate, clause) == 0 &&
            vectors_agree_from(vector, candidate, clause + 1))
            g_array_append_val(partners, other);
    }
    add_product(products, own, partners);
}

static void add_pairs(GArray *products, const TruthTable *table, uint32_t clause,
                      const PairRule *rule, Values true_gives, Values false_gives)
{
    g_autoptr(GArray) with_true = select_rows(table, clause, rule->is_active, 'T', true_gives);
    g_autoptr(GArray) with_false = select_rows(table, clause, rule->is_active, 'F', false_gives);
    if (!rule->is_restricted)
        add_product(products, with_true, with_false);
    for (uint32_t i = 0; rule->is_restricted && i < with_true->len; i++)
        add_agreeing(products, table, clause, g_array_index(with_true, uint32_t, i), with_false);
}

static void clear_product(gpointer product)
{
    g_array_unref(((RowProduct *)product)->rows[false]);
    g_array_unref(((RowProduct *)product)->rows[true]);
}

static int by_first_row(gconstpointer one, gconstpointer other)
{
    return (int)g_array_index(((const RowProduct *)one)->rows[true], uint32_t, 0) -
           (int)g_array_index(((const RowProduct *)other)->rows[true], uint32_t, 0);
}

GArray *truth_table_pairs(const TruthTable *table, uint32_t clause, const PairRule *rule)
{
    GArray *products = g_array_new(false, false, sizeof(RowProduct));
    g_array_set_clear_func(products, clear_product);
    if (rule->results == RESULTS_DIFFER) {
        add_pairs(products, table, clause, rule, ONLY_TRUE, ONLY_FALSE);
        add_pairs(products, table, clause, rule, ONLY_FALSE, ONLY_TRUE);
        g_array_sort(products, by_first_row);
    } else {
        Values results =
            rule->results == RESULTS_ANY ? EITHER : values_of(rule->results == RESULTS_TRUE);
        add_pairs(products, table, clause, rule, results, results);
    }
    return products;
}
