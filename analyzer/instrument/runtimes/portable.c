#include "instrument/runtimes/runtime_text.h"
#include "instrument/runtimes/runtimes.h"
#include "model/hits_layout.h"

#include <inttypes.h>
#include <string.h>

static const unsigned char portable_source[] = {
#include "runtime_portable.inc"
};
static const unsigned char portable_map_source[] = {
#include "runtime_portable_map.inc"
};

/* Whether the text declares or calls `name`; #define lines do not count. */
static bool declares(const char *text, const char *name)
{
    g_autofree char *pattern = g_strdup_printf("^[^#\"\\n]*(?<![\\w.>])%s *\\(", name);
    return g_regex_match_simple(pattern, text, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

/* The headers' include guards are gone, so they cannot be included again. */
static void declare_library(GString *out, const Sites *sites, const char *text)
{
    static const char *const functions[][2] = {
        {"__errno_location", "int *__errno_location(void);"},
        {"atexit", "int atexit(void (*)(void));"},
        {"fclose", "int fclose(void *);"},
        {"fopen", "void *fopen(const char *, const char *);"},
        {"fputc", "int fputc(int, void *);"},
        {"fseek", "int fseek(void *, long, int);"},
        {"getenv", "char *getenv(const char *);"},
        {"perror", "void perror(const char *);"},
        {"syscall", "long syscall(long, ...);"},
    };
    /* The unit may end under a pragma that hides each declaration. */
    const char *attribute =
        linkage_has_sections(sites) ? "__attribute__((visibility(\"default\"))) " : "";
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++) {
        if (!declares(text, functions[i][0]))
            g_string_append_printf(out, "%s%s\n", attribute, functions[i][1]);
    }
}

/* The numbers of the system calls in runtime/portable_map.c, or NULL if it cannot be used: a unit
 * that defines `syscall` or `getenv` would have its probes call themselves. */
static const char *mapping_calls(const Unit *unit, const Sites *sites)
{
    for (guint i = 0; i < unit->functions->len; i++) {
        const char *name = g_array_index(unit->functions, Function, i).name;
        if (g_str_equal(name, "syscall") || g_str_equal(name, "getenv"))
            return NULL;
    }
    if (!sites_predefine(sites, "__linux__") || !sites_predefine(sites, "__LP64__") ||
        sites_predefine(sites, "__ANDROID__"))
        return NULL;
    if (sites_predefine(sites, "__x86_64__"))
        return "257, 3, 8, 18, 9, 265, 263, 186";
    bool is_generic = sites_predefine(sites, "__aarch64__") || sites_predefine(sites, "__riscv");
    return is_generic ? "56, 57, 62, 68, 222, 37, 35, 178" : NULL;
}

void link_portable(const Unit *unit, const Sites *sites, const char *text,
                   const LinkageOptions *options, const Linkage *linkage)
{
    /* Whoever asks for the portable runtime by name gets the C library alone. */
    const char *calls = options->wanted == RUNTIME_PORTABLE ? NULL : mapping_calls(unit, sites);
    uint8_t head[RECORD_HEAD_SIZE];
    /* The file ends with a gap, so that writing its last byte never clears a hit. */
    size_t size = HITS_HEADER_ROOM + hits_write_record_head(head, unit->id, unit->slot_count) + 8;
    g_autofree uint8_t *file = g_malloc0(size);
    memcpy(file + HITS_HEADER_ROOM, head, sizeof head);
    hits_write_header(file, size, HITS_HEADER_ROOM);

    runtime_text_start_lazily(text, linkage);
    declare_library(linkage->epilogue, sites, text);
    if (calls) {
        runtime_text_append(linkage->epilogue, portable_map_source);
        g_string_replace(linkage->epilogue, "CALL_NUMBERS", calls, 0);
    }
    runtime_text_append(linkage->epilogue, portable_source);
    runtime_text_hide_functions(linkage->epilogue, sites);
    g_string_replace(linkage->epilogue, "CAN_MAP", calls ? "1" : "0", 0);
    g_string_replace(linkage->epilogue, "MAPPED_FILE",
                     calls ? "logicov_map(logicov_folder, name, logicov_file)" : "0", 0);
    g_autofree char *id = g_strdup_printf("\"%016" PRIx64 "\"", unit->id);
    g_autofree char *size_literal = g_strdup_printf("%zuL", size);
    g_string_replace(linkage->epilogue, "static unsigned char *logicov_started;", "", 0);
    g_string_replace(linkage->epilogue, "UNIT_ID", id, 0);
    g_string_replace(linkage->epilogue, "FILE_SIZE", size_literal, 0);
    runtime_text_set_literal(linkage->epilogue, "FILE_HEADER", file, HITS_TEST_AT);
    runtime_text_set_literal(linkage->epilogue, "RECORD_HEAD", head, sizeof head);
    runtime_text_set_literal(linkage->epilogue, "DATA_FOLDER", options->data,
                             strlen(options->data));
    runtime_text_rename(linkage, unit->id);
}
