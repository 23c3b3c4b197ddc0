/* The parts of the JSON format, and helpers for every format that is JSON. */
#pragma once

#include "report/format.h"

/* These add a member, whose name must be a literal. Text becomes valid UTF-8, and NULL becomes
 * null. Counts keep all their digits. */
void json_add_text(cJSON *object, const char *name, const char *text);
void json_add_count(cJSON *object, const char *name, uint64_t count);
void json_add_bool(cJSON *object, const char *name, bool value);
/* These return the member: `item`, or an empty array or object. */
cJSON *json_add(cJSON *object, const char *name, cJSON *item);
cJSON *json_add_array(cJSON *object, const char *name);
cJSON *json_add_object(cJSON *object, const char *name);
/* Adds an empty object to the array, and returns it. */
cJSON *json_append_object(cJSON *array);
cJSON *json_text(const char *text);
cJSON *json_texts(const GPtrArray *texts);

/* Adds the members "impossible" and "findings". */
void json_add_proofs(cJSON *object, const Proofs *proofs);

/* Frees the item, and returns it as one line of JSON. The caller frees that with cJSON_free. */
char *json_serialize(cJSON *item);

/* Prints the item on one line, with no newline, and frees it. */
void json_print(cJSON *item, FILE *out);

/* The parts of the format. The caller frees each. */
cJSON *json_set_aside(const Result *result);
cJSON *json_tally(const Tally *tally);
cJSON *json_coverage(const Coverage *coverage);
cJSON *json_test(const PlannedTest *test);
cJSON *json_predicate(const Result *result, const ResultPredicate *predicate);
cJSON *json_evidence(const Result *result);
cJSON *json_verdict(const Result *result, const Verdict *verdict);
