/* The entries under `inputs`. All are declared before any formula is read. */
#pragma once

#include "partition/read/formulas.h"

bool input_declare(Space *space, const YamlNode *node, GError **error);

/* Gives the input its blocks, valid and invalid. */
bool input_split(Space *space, Input *input, const YamlNode *node, GError **error);
