/* The `excuses` of logicov.yaml: reading them, and adding to them. */
#pragma once

#include "base/yaml_tree.h"
#include "config/config.h"

/* `list` may be NULL. */
bool excuse_settings_read(Config *config, const YamlNode *list, GError **error);

/* Adds `excuses` (Excuse) at the end of the project's list, creating the list or the file if need
 * be. All else in the file stays as it is, and after a failure all of it does. */
bool excuse_settings_add(const Project *project, const GPtrArray *excuses, GError **error);
