/* The parts of logicov.yaml that the gate reads. Private to the configuration. */
#pragma once

#include "base/yaml_tree.h"
#include "config/config.h"

/* Reads `thresholds`, `allow` and `excuses`. */
bool gate_settings_read(Config *config, const YamlNode *root, GError **error);

/* These fail unless the node is a glob, or a C name. */
bool setting_check_glob(const YamlNode *node, GError **error);
bool setting_check_name(const YamlNode *node, GError **error);
