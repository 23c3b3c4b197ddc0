/* The encoding of stored files. docs/data.md describes it. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { MAGIC_SIZE = 8 };

typedef struct {
    char magic[MAGIC_SIZE + 1];
    uint32_t version;
    /* For messages, such as "notes". */
    const char *name;
} FileKind;

/* Once a read fails, `failed` stays set and every read gives 0, "" or NULL. */
typedef struct {
    const uint8_t *next;
    const uint8_t *end;
    bool failed;
} Reader;

void write_number(GByteArray *out, uint64_t value);
/* `text` may be NULL. */
void write_text(GByteArray *out, const char *text);

uint64_t read_number(Reader *reader);
uint32_t read_number32(Reader *reader);
/* Fails unless the number is below `limit`. */
uint32_t read_index(Reader *reader, uint32_t limit);
/* The length of a list; fails if the rest of the input is too short to hold it. */
uint32_t read_count(Reader *reader);
/* These point into the input. */
const char *read_optional_text(Reader *reader);
const char *read_text(Reader *reader);

/* Returns an array that holds room for the header, to which the caller appends the body. */
GByteArray *sealed_begin(void);
/* Fills in the header. */
void sealed_finish(GByteArray *file, const FileKind *kind);
/* Checks the header and the hash, and points `body` at the rest. `path` is for messages. */
bool sealed_open(const FileKind *kind, const uint8_t *bytes, size_t size, const char *path,
                 Reader *body, GError **error);

/* Checks the magic and the version with which every stored file starts. */
bool stored_check_kind(const FileKind *kind, const uint8_t *bytes, size_t size, const char *path,
                       GError **error);

/* Reports that the file at `path` is damaged. Returns false. */
bool stored_damaged(const char *path, GError **error);
