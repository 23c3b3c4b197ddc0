#include "config/gate_settings.h"

#include "base/text.h"
#include "config/setting.h"

typedef bool EntryReader(Config *config, const YamlNode *entry, GError **error);

static bool read_list(Config *config, const YamlNode *list, EntryReader *read, GError **error)
{
    for (size_t i = 0; i < yaml_tree_count(list); i++) {
        if (!read(config, yaml_tree_at(list, i), error))
            return false;
    }
    return true;
}

static bool add_threshold(Config *config, const YamlNode *value, const char *path, GError **error)
{
    Threshold threshold = {.line = value->line};
    criterion_from_name(value->key->text, &threshold.criterion);
    g_autoptr(GError) failure = NULL;
    if (!yaml_tree_text(value, error))
        return false;
    if (!percent_parse(value->text, &threshold.least, &failure))
        return yaml_tree_fail(value, error, "%s", failure->message);
    threshold.path = g_strdup(path);
    g_array_append_val(config->thresholds, threshold);
    return true;
}

static bool read_thresholds(Config *config, const YamlNode *entry, GError **error)
{
    const char *keys[CRITERION_COUNT + 2] = {"path"};
    for (size_t i = 0; i < CRITERION_COUNT; i++)
        keys[i + 1] = criteria[i].name;
    const YamlNode *path = yaml_tree_get(entry, "path");
    if (!yaml_tree_check_map(entry, keys, error) || (path && !setting_check_glob(path, error)))
        return false;
    if (entry->items->len == (path ? 1 : 0))
        return yaml_tree_fail(entry, error, "this entry needs a threshold, such as 'cacc: 90'");
    for (guint i = 0; i < entry->items->len; i++) {
        const YamlNode *value = entry->items->pdata[i];
        if (value != path && !add_threshold(config, value, path ? path->text : NULL, error))
            return false;
    }
    return true;
}

static bool read_allowance(Config *config, const YamlNode *entry, GError **error)
{
    Doubt doubt;
    if (!yaml_tree_text(entry, error))
        return false;
    if (!doubt_from_name(entry->text, &doubt)) {
        g_autofree const char **names = text_names(allowance_name_at);
        g_autofree char *mend = text_suggest(entry->text, names);
        return yaml_tree_fail(entry, error, "'%s' cannot be allowed; %s", entry->text, mend);
    }
    config->allowed |= 1U << doubt;
    return true;
}

static bool read_text(const YamlNode *entry, const char *key, SettingCheck *check, char **text,
                      GError **error)
{
    const YamlNode *value = yaml_tree_get(entry, key);
    if (value && !check(value, error))
        return false;
    *text = value ? g_strstrip(g_strdup(value->text)) : NULL;
    return true;
}

static bool read_lines(const YamlNode *value, ExcuseTarget *target, GError **error)
{
    if (!value)
        return true;
    if (!target->file)
        return yaml_tree_fail(value->key, error, "'line' needs a 'path' beside it");
    return (value->text && lines_parse(value->text, &target->first_line, &target->last_line)) ||
           yaml_tree_fail(value, error, "write a line as 12, and several as 12-40");
}

static bool read_excuse(Config *config, const YamlNode *entry, GError **error)
{
    static const char *const keys[] = {"path",   "line",  "function", "predicate",
                                       "clause", "macro", "reason",   NULL};
    Excuse *excuse = g_new0(Excuse, 1);
    g_ptr_array_add(config->excuses, excuse);
    excuse->origin = EXCUSE_FROM_CONFIG;
    excuse->file = g_strdup(entry->file);
    excuse->line = entry->line;
    ExcuseTarget *target = &excuse->target;
    if (yaml_tree_get(entry, "file"))
        return yaml_tree_fail(yaml_tree_get(entry, "file")->key, error,
                              "unknown key 'file'; did you mean 'path'?");
    if (!yaml_tree_check_map(entry, keys, error) ||
        !read_text(entry, "path", setting_check_glob, &target->file, error) ||
        !read_lines(yaml_tree_get(entry, "line"), target, error) ||
        !read_text(entry, "function", setting_check_name, &target->function, error) ||
        !read_text(entry, "predicate", setting_check_text, &target->predicate, error) ||
        !read_text(entry, "clause", setting_check_text, &target->clause, error) ||
        !read_text(entry, "macro", setting_check_name, &target->macro, error) ||
        !read_text(entry, "reason", setting_check_text, &excuse->reason, error))
        return false;
    if (!excuse->reason)
        return yaml_tree_fail(entry, error, "an excuse needs a 'reason'");
    return entry->items->len > 1 ||
           yaml_tree_fail(entry, error,
                          "an excuse needs a 'path', 'function', 'predicate', 'clause' or 'macro'");
}

bool gate_settings_read(Config *config, const YamlNode *root, GError **error)
{
    return read_list(config, yaml_tree_get(root, "thresholds"), read_thresholds, error) &&
           read_list(config, yaml_tree_get(root, "allow"), read_allowance, error) &&
           read_list(config, yaml_tree_get(root, "excuses"), read_excuse, error);
}
