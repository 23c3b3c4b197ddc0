/* The parts of logicov.yaml that the gate reads. Private to the configuration. */
#pragma once

#include "base/yaml_tree.h"
#include "config/config.h"

/* Reads `thresholds`, `allow` and `excuses`. */
bool gate_settings_read(Config *config, const YamlNode *root, GError **error);
