/* A build file is lines of fields, and a field is words. Each line has a context, which is the
 * `if` lines around it. Between two versions:
 *
 *     CFLAGS += -DFAST         a field with -D or -U that comes or goes sets that macro
 *     option(FAST "..." ON)    a line with one value that comes or goes changes a setting. That
 *                              sets the macros that are named like it, such as HAVE_FAST, and
 *                              counts as adding the lines that depend on it
 *     SOURCES += legacy.c      a word that no build file had brings in a file or a folder
 */
#include "diff/build_files.h"

#include "base/hash.h"
#include "base/path.h"

#include <fnmatch.h>

enum { MAX_SIZE = 1 << 20 };

typedef struct {
    char **fields;
    /* The `if` lines around it, with a space after each. */
    char *context;
} Line;

struct BuildFiles {
    const History *history;
    /* These four are sets of words. */
    GHashTable *macros;
    GHashTable *settings;
    /* Those of lines that came, and those of lines that depend on a setting. */
    GHashTable *added;
    GHashTable *enabled;
    /* The keys of earlier fields that had a context, and are no longer in it. */
    GHashTable *lifted;
    /* From each word of the other earlier fields to the paths of the build files that had it. NULL
     * until it is needed. */
    GHashTable *earlier;
};

static bool name_matches(const char *path, const char *patterns)
{
    g_auto(GStrv) list = g_strsplit(patterns, " ", -1);
    for (char **pattern = list; *pattern; pattern++) {
        if (fnmatch(*pattern, path_name(path), FNM_CASEFOLD) == 0)
            return true;
    }
    return false;
}

bool build_files_hold(const char *path)
{
    return name_matches(path, "*makefile* *.mk *.mak *.am *.ac *.m4 cmakelists.txt *.cmake "
                              "cmake*presets.json meson* kbuild* kconfig* *config config* *.conf "
                              "*.cfg *.sh *.yml *.yaml *.ini *.toml *.ninja *.gn *.gni build "
                              "*.bazel *.bzl scons* wscript *.h.in *.rsp") &&
           !path_is_c(path) && !build_files_ignore(path) &&
           !g_str_equal(path_name(path), "logicov.yaml");
}

bool build_files_ignore(const char *path)
{
    return name_matches(path, "*.md *.rst *.adoc *.html *.pdf *.png *.jpg *.svg *.[1-8] readme* "
                              "changelog* news* authors* license* copying* .git*") &&
           !path_is_c(path);
}

static void line_clear(Line *line)
{
    g_strfreev(line->fields);
    g_free(line->context);
}

static char **split(const char *text, const char *separators)
{
    char **parts = g_strsplit_set(text, separators, -1);
    size_t kept = 0;
    for (size_t i = 0; parts[i]; i++) {
        if (*parts[i])
            parts[kept++] = parts[i];
        else
            g_free(parts[i]);
    }
    parts[kept] = NULL;
    return parts;
}

static char **words_of(const char *text)
{
    return split(text, " /.=:$@{}[]<>+*?%!|&^~#`");
}

/* `open` holds the heads of the open `if` blocks. */
static void follow_blocks(GPtrArray *open, char **fields)
{
    const char *first = fields[0];
    bool continues = g_str_has_prefix(first, "el") && (first[2] == 's' || first[2] == 'i');
    if (g_regex_match_simple("^if(n?eq|n?def)?$", first, G_REGEX_CASELESS, 0)) {
        g_ptr_array_add(open, g_strjoinv(" ", fields));
    } else if (open->len && continues) {
        g_autofree char *head = g_ptr_array_steal_index(open, open->len - 1);
        g_autofree char *own = g_strjoinv(" ", fields);
        g_ptr_array_add(open, g_strconcat(head, " ", own, NULL));
    }
    const char *last = fields[g_strv_length(fields) - 1];
    if (open->len && (g_ascii_strcasecmp(first, "endif") == 0 || g_str_equal(last, "fi")))
        g_ptr_array_remove_index(open, open->len - 1);
}

static GArray *read_lines(GBytes *bytes)
{
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(Line));
    g_array_set_clear_func(lines, (GDestroyNotify)line_clear);
    gsize size = 0;
    const char *start = bytes ? g_bytes_get_data(bytes, &size) : NULL;
    g_autofree char *text = g_strndup(size ? start : "", size > MAX_SIZE ? 0 : size);
    g_auto(GStrv) texts = split(text, "\r\n");
    g_autoptr(GPtrArray) open = g_ptr_array_new_with_free_func(g_free);
    for (char **line = texts; *line; line++) {
        /* A template of a header, such as config.h.in, has no comments of this kind. */
        char *comment = strchr(*line, '#');
        if (comment && !strstr(comment, "define "))
            *comment = '\0';
        char **fields = split(*line, " \t,;()'\"\\");
        GString *context = g_string_new(NULL);
        for (guint i = 0; i < open->len; i++)
            g_string_append_printf(context, "%s ", (char *)open->pdata[i]);
        g_array_append_vals(lines, &(Line){fields, g_string_free(context, FALSE)}, 1);
        if (fields[0])
            follow_blocks(open, fields);
    }
    return lines;
}

/* Returns the name as settings are compared: `--enable-fast`, CONFIG_FAST and __FAST__ are one. */
static char *fold(const char *name)
{
    static const char *const prefixes[] = {"_",       "config_",  "have_", "use_",     "no_",
                                           "enable_", "disable_", "with_", "without_", "if_"};
    char *folded = g_strdelimit(g_ascii_strdown(name, (gssize)strcspn(name, "=:?+")), "-", '_');
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes);) {
        size_t length = g_str_has_prefix(folded, prefixes[i]) ? strlen(prefixes[i]) : 0;
        memmove(folded, folded + length, strlen(folded + length) + 1);
        i = length ? 0 : i + 1;
    }
    while (g_str_has_suffix(folded, "_"))
        folded[strlen(folded) - 1] = '\0';
    return folded;
}

static void add_setting(BuildFiles *files, const char *name)
{
    g_hash_table_add(files->settings, fold(name));
}

static bool is_setting(const BuildFiles *files, const char *name)
{
    g_autofree char *folded = fold(name);
    return *folded && g_hash_table_contains(files->settings, folded);
}

/* Returns the field's macro, and what follows that; or NULL if it has no -D or -U. */
static const char *macro_in(char **fields, size_t index)
{
    if (index > 0 && (g_str_equal(fields[index - 1], "-D") || g_str_equal(fields[index - 1], "-U")))
        return fields[index];
    const char *field = fields[index];
    for (const char *at = field; (at = strchr(at, '-')); at++) {
        if ((at[1] == 'D' || at[1] == 'U') && at[2] && (at == field || !g_ascii_isalnum(at[-1])))
            return at + 2;
    }
    return NULL;
}

static void add_macro(BuildFiles *files, const char *macro)
{
    g_hash_table_add(files->macros, g_strndup(macro, strcspn(macro, "=:")));
}

/* Returns the name that the line gives one value, or NULL. A file's name is no value. */
static const char *setting_of(char **fields)
{
    g_autofree char *text = g_strjoinv(" ", fields);
    static const char assignment[] = "^(export |override )?\\w+ ?[:?]?= ?[\\w-]*$";
    static const char call[] = "^(option|set|cmake_dependent_option|#define|#cmakedefine) ";
    if (g_regex_match_simple(assignment, text, G_REGEX_RAW, 0))
        return fields[g_str_equal(fields[0], "export") || g_str_equal(fields[0], "override")];
    bool is_call = g_regex_match_simple(call, text, G_REGEX_RAW | G_REGEX_CASELESS, 0);
    return is_call && !g_regex_match_simple("\\.[cho]\\b", text, G_REGEX_RAW, 0) ? fields[1] : NULL;
}

static uint64_t line_key(const Line *line, const char *text)
{
    return hash_mix(hash_text(line->context), hash_text(text));
}

/* Returns the set of the keys of the lines and of their fields. */
static GHashTable *keys_of(const GArray *lines)
{
    GHashTable *keys = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < lines->len; i++) {
        const Line *line = &g_array_index(lines, Line, i);
        g_autofree char *text = g_strjoinv(" ", line->fields);
        g_hash_table_add(keys, HASH_KEY(line_key(line, text)));
        for (char **field = line->fields; *field; field++)
            g_hash_table_add(keys, HASH_KEY(line_key(line, *field)));
    }
    return keys;
}

static void add_words(GHashTable *set, const char *text)
{
    g_auto(GStrv) words = words_of(text);
    for (char **word = words; *word; word++)
        g_hash_table_add(set, g_strdup(*word));
}

/* CMake's lists of definitions need no -D. */
static bool lists_macros(const Line *line)
{
    return line->fields[0] && strcasestr(line->fields[0], "definitions");
}

static void compare_field(BuildFiles *files, const Line *line, size_t index, bool is_build_file)
{
    const char *field = line->fields[index];
    const char *macro = macro_in(line->fields, index);
    /* Quotes and parentheses part a value from its macro. */
    const char *owner = index > 0 ? macro_in(line->fields, index - 1) : NULL;
    if (owner && strchr("=$", owner[strlen(owner) - 1]))
        add_macro(files, owner);
    if (macro || lists_macros(line))
        add_macro(files, macro ? macro : field);
    if (!is_build_file)
        return;
    if (macro && strchr(macro, '='))
        add_setting(files, macro);
    else if (g_regex_match_simple("^--(en|dis)able-|^--with", field, G_REGEX_RAW, 0))
        add_setting(files, field);
    else if (g_str_has_prefix(field, "-m") || g_str_has_prefix(field, "-f"))
        add_setting(files, field + 2);
    else if (g_regex_match_simple("^[A-Z][A-Z0-9_]+(=\\w*)?$", field, G_REGEX_RAW, 0) &&
             (strchr(field, '=') || !line->fields[1]))
        add_setting(files, field);
}

/* Looks at what `own` has and `other` lacks. `added` gets its words, unless it is NULL. */
static void compare_lines(BuildFiles *files, const GArray *own, const GArray *other,
                          bool is_build_file, GHashTable *added)
{
    g_autoptr(GHashTable) known = keys_of(other);
    for (guint i = 0; i < own->len; i++) {
        const Line *line = &g_array_index(own, Line, i);
        g_autofree char *text = g_strjoinv(" ", line->fields);
        if (!*text || g_hash_table_contains(known, HASH_KEY(line_key(line, text))))
            continue;
        const char *setting = is_build_file ? setting_of(line->fields) : NULL;
        if (setting)
            add_setting(files, setting);
        for (size_t j = 0; line->fields[j]; j++) {
            const char *field = line->fields[j];
            if (g_hash_table_contains(known, HASH_KEY(line_key(line, field))))
                continue;
            compare_field(files, line, j, is_build_file);
            if (added && (is_build_file || path_is_c(field)))
                add_words(added, field);
        }
    }
}

static bool mentions_setting(const BuildFiles *files, const char *text)
{
    g_auto(GStrv) words = words_of(text);
    for (char **word = words; *word; word++) {
        if (is_setting(files, *word))
            return true;
    }
    return false;
}

/* Whether the field is a source or its object, or a folder that the line descends into. */
static bool names_sources(const Line *line, const char *field)
{
    return g_str_has_suffix(field, ".c") || g_str_has_suffix(field, ".o") ||
           g_str_has_suffix(field, "/") || strcasestr(line->fields[0], "subdir");
}

/* The last name of a path, without a wildcard or a slash that ends it. */
static char *last_name(const char *path)
{
    g_autofree char *folder = strchr(path_name(path), '*') ? g_path_get_dirname(path) : NULL;
    return g_path_get_basename(folder ? folder : path);
}

/* As under `if(FAST)`, and in `obj-$(FAST) += fast.o` and `-DLEVEL=$(FAST)`. */
static void follow_settings(BuildFiles *files, const Line *line)
{
    g_autofree char *text = g_strjoinv(" ", line->fields);
    const char *addition = strstr(text, "+=");
    g_autofree char *list = g_strndup(text, addition ? (size_t)(addition - text) : 0);
    bool depends = mentions_setting(files, line->context) ||
                   (strchr(list, '$') && mentions_setting(files, list));
    for (size_t i = 0; line->fields[i]; i++) {
        if (depends && names_sources(line, line->fields[i])) {
            g_autofree char *name = last_name(line->fields[i]);
            add_words(files->enabled, name);
        }
        const char *macro = macro_in(line->fields, i);
        if (!macro && lists_macros(line))
            macro = line->fields[i];
        const char *value = macro ? strchr(macro, '$') : NULL;
        if (value && !value[1] && line->fields[i + 1])
            value = line->fields[i + 1];
        if (macro && (depends || (value && mentions_setting(files, value))))
            add_macro(files, macro);
    }
    const char *setting = depends && line->fields[0] ? setting_of(line->fields) : NULL;
    if (setting)
        add_macro(files, setting);
}

/* One that was never added to git is most likely what configure or CMake made of the others. */
static bool is_written(const BuildFiles *files, const char *path)
{
    return !g_hash_table_contains(files->history->untracked, path) && build_files_hold(path);
}

/* Calls `visit` on each line of each build file in the set `paths`. */
static void visit_lines(BuildFiles *files, GHashTable *paths,
                        GBytes *(*read)(const History *, const char *),
                        void (*visit)(BuildFiles *, const char *, const Line *))
{
    GHashTableIter all;
    g_hash_table_iter_init(&all, paths);
    for (gpointer path; g_hash_table_iter_next(&all, &path, NULL);) {
        if (path_is_c(path) || !is_written(files, path))
            continue;
        g_autoptr(GBytes) bytes = read(files->history, path);
        g_autoptr(GArray) lines = read_lines(bytes);
        for (guint i = 0; i < lines->len; i++)
            visit(files, path, &g_array_index(lines, Line, i));
    }
}

static void visit_present(BuildFiles *files, const char *path G_GNUC_UNUSED, const Line *line)
{
    follow_settings(files, line);
}

static void note_earlier(BuildFiles *files, const char *path, const char *word)
{
    GPtrArray *paths = g_hash_table_lookup(files->earlier, word);
    if (!paths)
        g_hash_table_insert(files->earlier, g_strdup(word), paths = g_ptr_array_new());
    if (paths->len == 0 || paths->pdata[paths->len - 1] != path)
        g_ptr_array_add(paths, (char *)path);
}

static void visit_earlier(BuildFiles *files, const char *path, const Line *line)
{
    for (char **field = line->fields; *field; field++) {
        /* A field that may have been off does not show that its files were built. */
        if (g_hash_table_contains(files->lifted, HASH_KEY(line_key(line, *field))))
            continue;
        g_auto(GStrv) words = words_of(*field);
        for (char **word = words; *word; word++)
            note_earlier(files, path, *word);
    }
}

static void note_lifted(BuildFiles *files, const GArray *before, const GArray *now)
{
    g_autoptr(GHashTable) known = keys_of(now);
    for (guint i = 0; i < before->len; i++) {
        const Line *line = &g_array_index(before, Line, i);
        for (char **field = line->fields; *line->context && *field; field++) {
            if (!g_hash_table_contains(known, HASH_KEY(line_key(line, *field))))
                g_hash_table_add(files->lifted, HASH_KEY(line_key(line, *field)));
        }
    }
}

static void compare_file(BuildFiles *files, const char *path)
{
    g_autoptr(GBytes) old_bytes = history_read_before(files->history, path);
    g_autoptr(GBytes) new_bytes = history_read_now(files->history, path);
    g_autoptr(GArray) before = read_lines(old_bytes);
    g_autoptr(GArray) now = read_lines(new_bytes);
    compare_lines(files, before, now, build_files_hold(path), NULL);
    compare_lines(files, now, before, build_files_hold(path), files->added);
    note_lifted(files, before, now);
}

static GHashTable *word_set_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

BuildFiles *build_files_new(const History *history)
{
    BuildFiles *files = g_new(BuildFiles, 1);
    *files = (BuildFiles){history,
                          word_set_new(),
                          word_set_new(),
                          word_set_new(),
                          word_set_new(),
                          g_hash_table_new(NULL, NULL),
                          NULL};
    for (guint i = 0; i < history->changed->len; i++) {
        const char *path = history->changed->pdata[i];
        /* A list of options or of sources may have any name, but a new one has no use until a
         * build file names it. */
        bool may_be_list = g_hash_table_contains(history->before, path) && !path_is_c(path) &&
                           !path_is_cpp(path) && !build_files_ignore(path) &&
                           !g_str_equal(path, "logicov.yaml");
        if (may_be_list || is_written(files, path))
            compare_file(files, path);
    }
    if (g_hash_table_size(files->settings))
        visit_lines(files, history->now, history_read_now, visit_present);
    return files;
}

void build_files_free(BuildFiles *files)
{
    if (!files)
        return;
    g_hash_table_unref(files->macros);
    g_hash_table_unref(files->settings);
    g_hash_table_unref(files->added);
    g_hash_table_unref(files->enabled);
    g_hash_table_unref(files->lifted);
    g_clear_pointer(&files->earlier, g_hash_table_unref);
    g_free(files);
}

bool build_files_set_macros(const BuildFiles *files)
{
    return g_hash_table_size(files->macros) + g_hash_table_size(files->settings);
}

bool build_files_set_macro(const BuildFiles *files, const Token *name)
{
    if (!build_files_set_macros(files))
        return false;
    g_autofree char *text = g_strndup(name->text, name->length);
    return g_hash_table_contains(files->macros, text) || is_setting(files, text);
}

/* Whether an earlier build file had the word. One below `folder` does not count, unless that is
 * NULL, since it may never have been reached. */
static bool was_named(BuildFiles *files, const char *word, const char *folder)
{
    if (!files->earlier) {
        files->earlier = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                               (GDestroyNotify)g_ptr_array_unref);
        visit_lines(files, files->history->before, history_read_before, visit_earlier);
    }
    const GPtrArray *paths = g_hash_table_lookup(files->earlier, word);
    for (guint i = 0; paths && i < paths->len; i++) {
        if (!folder || !g_str_has_prefix(paths->pdata[i], folder))
            return true;
    }
    return false;
}

static bool is_new_word(BuildFiles *files, const char *word, const char *folder)
{
    return g_hash_table_contains(files->enabled, word) ||
           (g_hash_table_contains(files->added, word) && !was_named(files, word, folder));
}

bool build_files_bring_in(BuildFiles *files, const char *path, bool by_name)
{
    if (*path == '/' || g_hash_table_size(files->added) + g_hash_table_size(files->enabled) == 0)
        return false;
    const char *start = path;
    for (const char *end; (end = strchr(start, '/')); start = end + 1) {
        g_autofree char *name = g_strndup(start, (size_t)(end - start));
        g_autofree char *folder = g_strndup(path, (size_t)(end - path) + 1);
        if (is_new_word(files, name, folder))
            return true;
    }
    g_autofree char *stem = path_stem(path);
    return by_name && is_new_word(files, stem, NULL);
}

bool build_files_named(BuildFiles *files, const char *path, bool by_folder)
{
    g_autofree char *stem = path_stem(path);
    g_autofree char *folder = g_path_get_dirname(path);
    return was_named(files, by_folder ? path_name(folder) : stem, NULL);
}
