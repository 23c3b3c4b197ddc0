#include "report/truth_table.h"

static cJSON *row_json(const TruthTable *table, uint32_t row)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "row", row + 1);
    cJSON_AddStringToObject(json, "vector", truth_table_vector(table, row));
    cJSON_AddBoolToObject(json, "result", table->results[row]);
    if (!truth_table_is_possible(table, row))
        cJSON_AddTrueToObject(json, "impossible");
    cJSON *determining = cJSON_AddArrayToObject(json, "determining");
    for (uint32_t clause = 0; clause < table->formula->clause_count; clause++) {
        char letter[CLAUSE_LETTER_SIZE];
        if (truth_table_determines(table, row, clause))
            cJSON_AddItemToArray(determining, cJSON_CreateString(clause_letter(clause, letter)));
    }
    return json;
}

static cJSON *product_json(const RowProduct *product)
{
    cJSON *json = cJSON_CreateObject();
    for (int value = 1; value >= 0; value--) {
        const GArray *rows = product->rows[value];
        cJSON *numbers = cJSON_AddArrayToObject(json, value ? "true" : "false");
        for (uint32_t i = 0; i < rows->len; i++)
            cJSON_AddItemToArray(numbers, cJSON_CreateNumber(g_array_index(rows, uint32_t, i) + 1));
    }
    return json;
}

static cJSON *pairs_json(const TruthTable *table, uint32_t clause)
{
    char letter[CLAUSE_LETTER_SIZE];
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "clause", clause_letter(clause, letter));
    for (const PairRule *rule = pair_rules; rule < pair_rules + PAIR_RULE_COUNT; rule++) {
        g_autoptr(GArray) products = truth_table_pairs(table, clause, rule);
        cJSON *list = cJSON_AddArrayToObject(json, rule->name);
        for (uint32_t i = 0; i < products->len; i++)
            cJSON_AddItemToArray(list, product_json(&g_array_index(products, RowProduct, i)));
    }
    return json;
}

cJSON *truth_table_json(const TruthTable *table)
{
    cJSON *json = cJSON_CreateObject();
    cJSON *rows = cJSON_AddArrayToObject(json, "rows");
    for (uint32_t row = 0; row < table->row_count; row++)
        cJSON_AddItemToArray(rows, row_json(table, row));
    cJSON *pairs = cJSON_AddArrayToObject(json, "pairs");
    for (uint32_t clause = 0; clause < table->formula->clause_count; clause++)
        cJSON_AddItemToArray(pairs, pairs_json(table, clause));
    return json;
}
