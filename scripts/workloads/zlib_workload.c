/* About half a second of compressing and expanding text, on each of one or two threads.
 * usage: zlib_workload [THREADS] */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { SIZE = 3 << 20, WORDS = 4096, EXPANSIONS = 4 };

static unsigned char text[SIZE];

static unsigned next_random(unsigned *state)
{
    *state = *state * 1103515245U + 12345U;
    return *state >> 16;
}

/* Words from a vocabulary, of which some are far more common than others. */
static void write_text(void)
{
    unsigned state = 1;
    for (size_t length = 0; length + 16 < SIZE; text[length++] = ' ') {
        unsigned rarity = next_random(&state) % 10;
        unsigned word = next_random(&state) % (WORDS >> rarity);
        for (unsigned letters = 2 + word % 9; letters; letters--)
            text[length++] = (unsigned char)('a' + next_random(&word) % 26);
    }
}

static void *round_trips(void *checksum)
{
    static const int levels[] = {1, 6, 9};
    unsigned char *packed = malloc(compressBound(SIZE));
    unsigned char *unpacked = malloc(SIZE);
    for (size_t i = 0; i < sizeof levels / sizeof *levels; i++) {
        uLongf packed_size = compressBound(SIZE);
        uLongf size = SIZE;
        if (!packed || !unpacked || compress2(packed, &packed_size, text, SIZE, levels[i]) != Z_OK)
            abort();
        for (int k = 0; k < EXPANSIONS; k++)
            if (uncompress(unpacked, &size, packed, packed_size) != Z_OK ||
                memcmp(unpacked, text, SIZE) != 0)
                abort();
        *(uLong *)checksum = crc32(*(uLong *)checksum, packed, (uInt)packed_size);
    }
    free(packed);
    free(unpacked);
    return NULL;
}

int main(int argc, char **argv)
{
    uLong checksums[2] = {0};
    pthread_t second;
    int two = argc > 1 && strcmp(argv[1], "2") == 0;
    write_text();
    if (two && pthread_create(&second, NULL, round_trips, &checksums[1]) != 0)
        return 1;
    round_trips(&checksums[0]);
    if (two)
        pthread_join(second, NULL);
    printf("%08lx %08lx\n", checksums[0], checksums[1]);
    return 0;
}
