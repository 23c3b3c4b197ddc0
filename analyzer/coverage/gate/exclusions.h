/* The configuration that mends a gate which fails on files that were not built. */
#pragma once

#include "config/config.h"
#include "coverage/result/result.h"

/* Returns the globs of `config` and those that leave out the result's unbuilt files that have no
 * excuse; none at all if there is no such file. The caller frees the array. */
GPtrArray *exclusions_propose(const Result *result, const Config *config);

/* Returns the lines of logicov.yaml that exclude the globs. The caller frees them. */
char **exclusions_lines(const GPtrArray *globs);
