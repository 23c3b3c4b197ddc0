#pragma once

/* Prints the coverage summary of the current project to standard output, as `logicov report`
 * does with no arguments. Returns STATUS_ERROR after printing why there is none. */
int summary_print(void);
