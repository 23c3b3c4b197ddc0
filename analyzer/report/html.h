/* The parts of the HTML format. The page is drawn from them by the scripts in report/html/. */
#pragma once

#include "report/json.h"

/* Prints UTF-8 as an element's content. A NUL must follow it. */
void html_print_text(const char *text, size_t length, FILE *out);

/* Prints the item as an element's content, and frees it. */
void html_print_json(cJSON *item, FILE *out);

/* Returns an object with all of the data but the predicates. The caller frees it. */
cJSON *html_overview(const Result *result, const ReportOptions *options);

/* Prints the members "predicates" and "states", each followed by a comma. */
void html_print_predicates(const Result *result, FILE *out);
