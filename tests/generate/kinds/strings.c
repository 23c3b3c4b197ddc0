/* Strings, buffers with lengths, results through pointers, and arrays of strings. */
#include <ctype.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

int parse_setting(const char *line, long *value)
{
    if (line == NULL || strncmp(line, "set ", 4) != 0)
        return -1;
    char *end;
    long number = strtol(line + 4, &end, 10);
    if (end == line + 4 || *end != ';')
        return -2;
    if (value && number > 99)
        *value = number;
    return 0;
}

size_t squeeze(char *out, size_t out_size, const char *text)
{
    size_t used = 0;
    for (; *text && used + 1 < out_size; text++)
        if (!isspace((unsigned char)*text) || (used > 0 && out[used - 1] != ' '))
            out[used++] = *text;
    if (out_size > 0)
        out[used] = '\0';
    return used;
}

int is_verbose(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        if (argv[i][0] == '-' && strcmp(argv[i], "--verbose") == 0)
            return 1;
    return 0;
}

int count_digits(const char *start, const char *end)
{
    int count = 0;
    while (start < end && *start >= '0' && *start++ <= '9')
        count++;
    return count;
}
