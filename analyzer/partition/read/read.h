/* Reads an input space from YAML. docs/partition.md has the format. */
#pragma once

#include "base/yaml_tree.h"
#include "partition/space.h"

/* Returns NULL with an error that has the line, the column and the mend. */
Space *space_read(const YamlNode *root, GError **error);
