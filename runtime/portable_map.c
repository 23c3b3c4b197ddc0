/* On Linux, lets runtime/portable.c keep a unit's hits in a mapped file, so that a crash or a kill
 * loses none. It is ISO C too. A probe may run inside a signal handler or an allocator, so it makes
 * system calls alone, and restores errno.
 *
 * analyzer/instrument/runtimes/portable.c replaces the names in capitals; these stand-ins are only
 * for lint.
 */
#include <errno.h>
#include <unistd.h>
#define UNSEEN
#define FILE_SIZE 1048L
#define CALL_NUMBERS 257, 3, 8, 18, 9, 265, 263, 186

static const long logicov_calls[] = {CALL_NUMBERS};
enum {
    logicov_openat,
    logicov_close,
    logicov_lseek,
    logicov_pwrite,
    logicov_mmap,
    logicov_linkat,
    logicov_unlinkat,
    logicov_gettid
};
enum {
    logicov_here = -100,
    logicov_read_write = 02,
    logicov_new_file = 0300,
    logicov_close_on_exec = 02000000,
    logicov_path_only = 010000000,
    logicov_from_end = 2
};

UNSEEN static long logicov_call(int call, long a, long b, long c, long d, long e)
{
    return syscall(logicov_calls[call], a, b, c, d, e, 0L);
}

UNSEEN static long logicov_open(long folder, const char *name, long flags)
{
    return logicov_call(logicov_openat, folder, (long)name, flags | logicov_close_on_exec, 0666, 0);
}

/* The file gets its name only once it is whole, and every byte is written, so that a full disk
 * shows here and not in a probe. */
UNSEEN static void logicov_create(long folder, const char *name, const unsigned char *contents)
{
    char draft[80];
    long thread = logicov_call(logicov_gettid, 0, 0, 0, 0, 0), file;
    int i;
    for (i = 0; name[i]; i++)
        draft[i] = name[i];
    for (; thread > 0; thread /= 10)
        draft[i++] = (char)('0' + thread % 10);
    draft[i] = 0;
    file = logicov_open(folder, draft, logicov_read_write | logicov_new_file);
    if (file < 0)
        return;
    if (logicov_call(logicov_pwrite, file, (long)contents, FILE_SIZE, 0, 0) == FILE_SIZE)
        logicov_call(logicov_linkat, folder, (long)draft, folder, (long)name, 0);
    logicov_call(logicov_unlinkat, folder, (long)draft, 0, 0, 0);
    logicov_call(logicov_close, file, 0, 0, 0, 0);
}

/* Returns the mapped file, made from `contents` if it is not there; or a null pointer. */
UNSEEN static unsigned char *logicov_map(const char *data, const char *name,
                                         const unsigned char *contents)
{
    enum { readable_and_writable = 3, shared = 1 };
    int error = *__errno_location();
    long folder = logicov_open(logicov_here, data, logicov_path_only), file = -1, mapped = -1;
    if (folder >= 0) {
        file = logicov_open(folder, name, logicov_read_write);
        if (file < 0) {
            logicov_create(folder, name, contents);
            file = logicov_open(folder, name, logicov_read_write);
        }
        logicov_call(logicov_close, folder, 0, 0, 0, 0);
    }
    if (file >= 0) {
        if (logicov_call(logicov_lseek, file, 0, logicov_from_end, 0, 0) == FILE_SIZE)
            mapped = logicov_call(logicov_mmap, 0, FILE_SIZE, readable_and_writable, shared, file);
        logicov_call(logicov_close, file, 0, 0, 0, 0);
    }
    *__errno_location() = error;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the system call returns an address. */
    return mapped == -1 ? 0 : (unsigned char *)mapped;
}
