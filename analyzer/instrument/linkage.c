#include "instrument/linkage.h"

#include "model/hits_layout.h"

#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

static const unsigned char linux_source[] = {
#include "runtime_linux.inc"
};
static const unsigned char image_source[] = {
#include "runtime_image.inc"
};
static const unsigned char start_source[] = {
#include "runtime_start.inc"
};
/* Just the final 0 where logicov was not built on x86-64. */
static const unsigned char x86_64_code[] = {
#ifdef HAS_RUNTIME_CODE
#include "runtime_code.inc"
#else
    0
#endif
};
static const unsigned char portable_source[] = {
#include "runtime_portable.inc"
};
static const unsigned char portable_map_source[] = {
#include "runtime_portable_map.inc"
};
static const unsigned char generic_calls[] = {
#include "runtime_generic.inc"
};
static const unsigned char x86_64_calls[] = {
#include "runtime_x86_64.inc"
};
static const unsigned char i386_calls[] = {
#include "runtime_i386.inc"
};
static const unsigned char aarch64_calls[] = {
#include "runtime_aarch64.inc"
};
static const unsigned char arm_calls[] = {
#include "runtime_arm.inc"
};
static const unsigned char riscv_calls[] = {
#include "runtime_riscv.inc"
};

/* For struct logicov_switch, which lies below the mapping. */
enum { SWITCH_ROOM = 24 };

typedef struct {
    /* Macros that the compiler predefines for it. */
    const char *macros[2];
    const unsigned char *numbers;
    const unsigned char *calls;
    unsigned page;
} Architecture;

static const Architecture architectures[] = {
    {{"__x86_64__", "__LP64__"}, NULL, x86_64_calls, 4096},
    {{"__i386__", "__i386__"}, NULL, i386_calls, 4096},
    {{"__AARCH64EL__", "__LP64__"}, generic_calls, aarch64_calls, 65536},
    {{"__ARMEL__", "__ARM_EABI__"}, NULL, arm_calls, 4096},
    {{"__riscv", "__LP64__"}, generic_calls, riscv_calls, 4096},
};

static bool has_sections(const Sites *sites)
{
    return sites->is_gnu && sites_predefine(sites, "__ELF__");
}

static const Architecture *linux_architecture(const Sites *sites)
{
    if (!has_sections(sites) || !sites_predefine(sites, "__linux__") ||
        sites_predefine(sites, "__ANDROID__"))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(architectures); i++) {
        const char *const *macros = architectures[i].macros;
        if (sites_predefine(sites, macros[0]) && sites_predefine(sites, macros[1]))
            return &architectures[i];
    }
    return NULL;
}

static Runtime choose_runtime(const Sites *sites, Runtime wanted)
{
    if (wanted > RUNTIME_MAPPED_SOURCE)
        return wanted;
    /* Even under -ffreestanding, which is how firmware is often built for tests on the host. */
    const Architecture *architecture = linux_architecture(sites);
    if (architecture) {
        bool has_code = architecture->calls == x86_64_calls && sizeof x86_64_code > 1;
        return has_code && wanted == RUNTIME_MAPPED ? RUNTIME_MAPPED : RUNTIME_MAPPED_SOURCE;
    }
    bool has_system = sites_predefine(sites, "__unix__") || sites_predefine(sites, "__linux__") ||
                      sites_predefine(sites, "__APPLE__") || sites_predefine(sites, "_WIN32");
    return has_system && sites->is_hosted ? RUNTIME_PORTABLE : RUNTIME_FREESTANDING;
}

/* Appends a runtime file without its preprocessor lines. */
static void append_source(GString *out, const unsigned char *source)
{
    for (const char *line = (const char *)source; line && *line;) {
        size_t length = strcspn(line, "\n") + 1;
        if (*line != '#')
            g_string_append_len(out, line, (gssize)length);
        line += length;
    }
}

/* In octal, which no trigraph or character set can change. */
static char *string_literal(const void *bytes, size_t size)
{
    GString *literal = g_string_new("\"");
    for (size_t i = 0; i < size; i++)
        g_string_append_printf(literal, "\\%03o", ((const uint8_t *)bytes)[i]);
    g_string_append_c(literal, '"');
    return g_string_free(literal, FALSE);
}

static void replace_with_literal(GString *text, const char *name, const void *bytes, size_t size)
{
    g_autofree char *literal = string_literal(bytes, size);
    g_string_replace(text, name, literal, 0);
}

static void rename_symbols(GString *text, uint64_t tag)
{
    g_autofree char *prefix = g_strdup_printf("logicov_%016" PRIx64 "_", tag);
    g_string_replace(text, "logicov_", prefix, 0);
}

/* Keeps the runtime out of the user's other instrumentation, and quick to compile. */
static const char *unseen_attributes(const Sites *sites)
{
    if (sites->is_clang)
        return "__attribute__((section(\".text.unlikely.logicov\"), noinline, optnone, nodebug, "
               "no_instrument_function, no_profile_instrument_function, no_stack_protector, "
               "no_sanitize(\"address\", \"hwaddress\", \"thread\", \"memory\", \"undefined\", "
               "\"integer\", \"implicit-conversion\", \"bounds\", \"coverage\")))";
    return "__attribute__((section(\".text.unlikely.logicov\"), noinline, optimize(\"O0\"), "
           "no_instrument_function, no_profile_instrument_function, no_stack_protector, "
           "no_sanitize_address, no_sanitize_thread, no_sanitize_undefined, "
           "no_sanitize_coverage))";
}

/* Linkers keep one copy of the group, and lay out unknown sections in the order that they meet
 * them. Its piece of logicov_hits holds that order even when the first unit is collected. */
static void append_padding(GString *out, unsigned page)
{
    static const char section[] = ".pushsection logicov_%s,\\\"awG\\\",%%progbits,logicov_pad,"
                                  "comdat; .balign 8; %s; .popsection; ";
    g_autofree char *head = g_strdup_printf(".zero %u; .weak logicov_head_end; "
                                            ".hidden logicov_head_end; logicov_head_end:",
                                            page + HITS_HEADER_ROOM + SWITCH_ROOM);
    g_autofree char *tail = g_strdup_printf(".weak logicov_tail_start; .hidden logicov_tail_start; "
                                            "logicov_tail_start: .zero %u",
                                            page);
    g_autoptr(GString) lines = g_string_new(".ifndef logicov_head_end; ");
    g_string_append_printf(lines, section, "head", head);
    g_string_append_printf(lines, section, "hits", ".zero 8");
    g_string_append_printf(lines, section, "tail", tail);
    g_string_replace(lines, "; ", "\\n", 0);
    g_string_append_printf(out, "__asm__(\"%s.endif\");", lines->str);
}

/* In a group of its own, so that the linker keeps one copy. */
static void append_code(GString *out)
{
    g_string_append(out,
                    "__asm__(\".ifndef logicov_main\\n.pushsection .text.unlikely.logicov_main,"
                    "\\\"axG\\\",%progbits,logicov_code,comdat\\n.balign 16\\n"
                    ".weak logicov_main\\n.hidden logicov_main\\n"
                    ".type logicov_main,%function\\nlogicov_main:");
    for (size_t i = 0; i < sizeof x86_64_code; i++) {
        char number[8];
        g_snprintf(number, sizeof number, "%u", x86_64_code[i]);
        g_string_append(g_string_append(out, i % 256 ? "," : "\\n.byte "), number);
    }
    g_string_append(out, "\\n.size logicov_main,.-logicov_main\\n.popsection\\n.endif\");\n");
}

static void link_mapped(const Unit *unit, const Sites *sites, bool from_source,
                        const LinkageOptions *options, GString *hits, GString *prologue,
                        GString *epilogue)
{
    const Architecture *architecture = linux_architecture(sites);
    uint8_t head[RECORD_HEAD_SIZE];
    size_t size = hits_write_record_head(head, unit->id, unit->slot_count);
    g_autofree char *name = g_strdup_printf("logicov_%016" PRIx64, unit->id);
    /* Clang knows a member's alignment, which differs between neighbouring slots. That keeps it
     * from joining two branches' stores into one through a pointer, which takes a register. */
    g_string_printf(hits, "%s.slots", name);
    append_padding(prologue, architecture->page);
    g_string_append_printf(prologue,
                           " volatile struct { unsigned char head[%zu], slots[%zu]; } %s"
                           " __attribute__((weak, used, aligned(8),"
                           " visibility(\"hidden\"), section(\"logicov_hits\"))) = {{",
                           sizeof head, size - sizeof head, name);
    for (size_t i = 0; i < sizeof head; i++)
        g_string_append_printf(prologue, "%u,", head[i]);
    g_string_append(prologue, "}};\n");

    g_string_append(epilogue, "#pragma pack()\n");
    append_source(epilogue, image_source);
    append_source(epilogue, start_source);
    if (from_source) {
        append_source(epilogue, architecture->numbers);
        append_source(epilogue, architecture->calls);
        append_source(epilogue, linux_source);
    } else {
        append_code(epilogue);
    }
    g_string_replace(epilogue, "UNSEEN", unseen_attributes(sites), 0);
    g_string_replace(epilogue, "HIDDEN", "__attribute__((weak, visibility(\"hidden\")))", 0);
    replace_with_literal(epilogue, "DATA_FOLDER", options->data, strlen(options->data));

    /* Objects of another project or another logicov keep their own runtime. So do those for
     * link-time optimisation, whose groups a linker cannot match with those of finished objects. */
    g_autofree char *family = g_strdup_printf("%d %s %s", from_source, options->lto, options->data);
    uint64_t tag = XXH3_64bits_withSeed(linux_source, sizeof linux_source,
                                        XXH3_64bits(family, strlen(family)));
    rename_symbols(hits, tag);
    rename_symbols(prologue, tag);
    rename_symbols(epilogue, tag);
}

/* Whether the text declares or calls `name`; #define lines do not count. */
static bool declares(const char *text, const char *name)
{
    g_autofree char *pattern = g_strdup_printf("^[^#\"\\n]*(?<![\\w.>])%s *\\(", name);
    return g_regex_match_simple(pattern, text, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

/* The headers' include guards are gone, so they cannot be included again. */
static void declare_library(GString *out, const char *text)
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
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++) {
        if (!declares(text, functions[i][0]))
            g_string_append_printf(out, "%s\n", functions[i][1]);
    }
}

/* With no constructors, each probe asks whether its unit has started. The names are not static
 * where an inline function, which may not use such names, could hold a probe. */
static void declare_lazy_slots(const char *text, GString *hits, GString *prologue)
{
    g_string_assign(hits, "((volatile unsigned char *)(logicov_started ? logicov_started : "
                          "logicov_start()))");
    g_string_append_printf(prologue, "%sunsigned char *logicov_started, *logicov_start(void);\n",
                           strstr(text, "inline") ? "" : "static ");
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

static void link_portable(const Unit *unit, const char *text, const char *calls, const char *data,
                          GString *epilogue)
{
    uint8_t head[RECORD_HEAD_SIZE];
    /* The file ends with a gap, so that writing its last byte never clears a hit. */
    size_t size = HITS_HEADER_ROOM + hits_write_record_head(head, unit->id, unit->slot_count) + 8;
    g_autofree uint8_t *file = g_malloc0(size);
    memcpy(file + HITS_HEADER_ROOM, head, sizeof head);
    hits_write_header(file, size, HITS_HEADER_ROOM);

    declare_library(epilogue, text);
    if (calls) {
        append_source(epilogue, portable_map_source);
        g_string_replace(epilogue, "CALL_NUMBERS", calls, 0);
    }
    append_source(epilogue, portable_source);
    g_string_replace(epilogue, "CAN_MAP", calls ? "1" : "0", 0);
    g_string_replace(epilogue, "MAPPED_FILE",
                     calls ? "logicov_map(logicov_folder, name, logicov_file)" : "0", 0);
    g_autofree char *id = g_strdup_printf("\"%016" PRIx64 "\"", unit->id);
    g_autofree char *size_literal = g_strdup_printf("%zuL", size);
    g_string_replace(epilogue, "static unsigned char *logicov_started;", "", 0);
    g_string_replace(epilogue, "UNIT_ID", id, 0);
    g_string_replace(epilogue, "FILE_SIZE", size_literal, 0);
    replace_with_literal(epilogue, "FILE_HEADER", file, HITS_TEST_AT);
    replace_with_literal(epilogue, "RECORD_HEAD", head, sizeof head);
    replace_with_literal(epilogue, "DATA_FOLDER", data, strlen(data));
}

/* The structure is struct logicov_unit of include/logicov/dump.h. */
static void append_descriptor(GString *out, const Unit *unit, const char *before, const char *after)
{
    g_string_append_printf(out,
                           "%s struct { const void *next; const volatile void *slots; unsigned "
                           "long id_high, id_low, count; } logicov_unit %s = {0, logicov_slots, "
                           "%" PRIu32 "UL, %" PRIu32 "UL, %" PRIu32 "UL};\n",
                           before, after, (uint32_t)(unit->id >> 32), (uint32_t)unit->id,
                           unit->slot_count);
}

/* The slots are ordinary zeroed data, which any start-up code clears. */
static void link_in_section(const Unit *unit, GString *hits, GString *prologue, GString *epilogue)
{
    g_string_assign(hits, "logicov_slots");
    g_string_append_printf(prologue,
                           "volatile unsigned char logicov_slots[%" PRIu32 "] "
                           "__attribute__((weak, visibility(\"hidden\"))) = {0};\n",
                           unit->slot_count);
    append_descriptor(epilogue, unit, "static const",
                      "__attribute__((used, retain, aligned(__alignof__(void *)), "
                      "section(\"SECTION\")))");
}

static void link_in_list(const Unit *unit, const char *text, GString *epilogue)
{
    g_string_append_printf(epilogue, "static unsigned char logicov_slots[%" PRIu32 "];\n",
                           unit->slot_count);
    append_descriptor(epilogue, unit, "static", "");
    if (!strstr(text, "logicov_units;"))
        g_string_append(epilogue, "extern const void *SECTION;\n");
    g_string_append(epilogue, "unsigned char *logicov_start(void) { if (!logicov_started) { "
                              "logicov_started = logicov_slots; "
                              "logicov_unit.next = SECTION; SECTION = (const void *)&logicov_unit; "
                              "} return logicov_slots; }\n");
}

Linkage *linkage_new(const Unit *unit, const Sites *sites, const char *text,
                     const LinkageOptions *options)
{
    GString *hits = g_string_new(NULL);
    GString *prologue = g_string_new(NULL);
    GString *epilogue = g_string_new("\n# 1 \"<logicov>\"\n");
    Runtime runtime = choose_runtime(sites, options->wanted);
    if (runtime <= RUNTIME_MAPPED_SOURCE) {
        link_mapped(unit, sites, runtime == RUNTIME_MAPPED_SOURCE, options, hits, prologue,
                    epilogue);
    } else {
        if (runtime == RUNTIME_FREESTANDING && has_sections(sites)) {
            link_in_section(unit, hits, prologue, epilogue);
        } else {
            /* Whoever asks for the portable runtime by name gets the C library alone. */
            const char *calls =
                options->wanted == RUNTIME_PORTABLE ? NULL : mapping_calls(unit, sites);
            declare_lazy_slots(text, hits, prologue);
            if (runtime == RUNTIME_PORTABLE)
                link_portable(unit, text, calls, options->data, epilogue);
            else
                link_in_list(unit, text, epilogue);
        }
        rename_symbols(hits, unit->id);
        rename_symbols(prologue, unit->id);
        rename_symbols(epilogue, unit->id);
        g_string_replace(epilogue, "SECTION", "logicov_units", 0);
    }
    Linkage *linkage = g_new(Linkage, 1);
    *linkage = (Linkage){g_string_free(hits, FALSE), g_string_free(prologue, FALSE),
                         g_string_free(epilogue, FALSE)};
    return linkage;
}

void linkage_free(Linkage *linkage)
{
    g_free(linkage->hits);
    g_free(linkage->prologue);
    g_free(linkage->epilogue);
    g_free(linkage);
}
