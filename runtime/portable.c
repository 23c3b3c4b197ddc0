/* The runtime in ISO C, for hosted targets and compilers that runtime/linux.c does not serve. Each
 * unit has its own copy, which its first probe starts. It saves the unit's hits at exit.
 *
 * analyzer/instrument/linkage.c pastes this into preprocessed C, declares the library functions
 * that the unit has not, and replaces the names in capitals; these stand-ins are only for lint. */
#include <stdio.h>
#include <stdlib.h>
#define DATA_FOLDER "/project/.logicov"
#define UNIT_ID "0123456789abcdef"
#define FILE_HEADER "LOGICOVH"
#define FILE_SIZE 1048L
#define RECORD_HEAD "UNIT"
static unsigned char logicov_slots[8], logicov_started;

enum { logicov_test_at = 40, logicov_record_at = 1024, logicov_slots_at = 1040 };

static const char *logicov_folder;
static char logicov_test[logicov_record_at - logicov_test_at];

static char *logicov_append(char *end, const char *text)
{
    while ((*end = *text++) != 0)
        end++;
    return end;
}

static int logicov_put(void *file, long at, const char *bytes, long count)
{
    int failed = fseek(file, at, 0) != 0;
    while (count-- > 0)
        failed |= fputc((unsigned char)*bytes++, file) < 0;
    return failed;
}

/* Writes only what every process would write, and the slots that were hit, so that any number of
 * processes can do so at once. */
static int logicov_write(void *file)
{
    static const char header[] = FILE_HEADER, record[] = RECORD_HEAD;
    long i;
    int failed = logicov_put(file, FILE_SIZE - 1, "", 1);
    failed |= logicov_put(file, logicov_record_at, record, sizeof record - 1);
    failed |= logicov_put(file, logicov_test_at, logicov_test, sizeof logicov_test);
    failed |= logicov_put(file, 0, header, sizeof header - 1);
    for (i = 0; i < (long)sizeof logicov_slots; i++) {
        if (logicov_slots[i])
            failed |= logicov_put(file, logicov_slots_at + i, "\1", 1);
    }
    return fclose(file) != 0 || failed;
}

static void logicov_save(void)
{
    char path[4200], *end = path;
    unsigned long hashes[2];
    void *file;
    int i;
    /* A probe in a later exit handler then registers this one again. */
    logicov_started = 0;
    hashes[0] = hashes[1] = 0;
    for (i = 0; logicov_test[i]; i++) {
        hashes[0] = (hashes[0] ^ (unsigned char)logicov_test[i]) * 16777619UL;
        hashes[1] = hashes[1] * 65599UL + (unsigned char)logicov_test[i];
    }
    for (i = 0; logicov_folder[i] && i < 4096; i++)
        *end++ = logicov_folder[i];
    end = logicov_append(end, "/hits/" UNIT_ID);
    for (i = 0; i < 16; i++)
        *end++ = "0123456789abcdef"[hashes[i / 8] >> i % 8 * 4 & 15];
    logicov_append(end, "-exit.hits");
    file = fopen(path, "ab");
    if (file && fclose(file) == 0)
        file = fopen(path, "r+b");
    if (file && !logicov_write(file))
        return;
    perror("logicov: this run is not measured: cannot write to the data folder");
    logicov_append(end - sizeof "hits/" UNIT_ID UNIT_ID + 1, "lost/program");
    file = fopen(path, "ab");
    if (file)
        (void)fclose(file);
}

unsigned char *logicov_start(void)
{
    const char *test = getenv("LOGICOV_TEST");
    int i;
    logicov_started = 1;
    for (i = 0; test && test[i] && i < (int)sizeof logicov_test - 1; i++)
        logicov_test[i] = test[i];
    logicov_folder = getenv("LOGICOV_DIR");
    if (!logicov_folder || !*logicov_folder)
        logicov_folder = DATA_FOLDER;
    (void)atexit(logicov_save);
    return logicov_slots;
}
