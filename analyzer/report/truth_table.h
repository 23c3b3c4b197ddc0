/* What `expr --table` adds to a report. Rows are numbered from 1. */
#pragma once

#include "logic/table.h"

#include <cJSON.h>

/* The caller frees each result. */
char *truth_table_text(const TruthTable *table);
cJSON *truth_table_json(const TruthTable *table);
