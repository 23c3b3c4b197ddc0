/* A libFuzzer harness for all that zlib's adler32.c exports. */
#include <stdint.h>
#include <string.h>
#include <zlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct {
        uint32_t first;
        uint32_t second;
        int64_t length;
    } numbers;
    if (size < sizeof numbers)
        return 0;
    memcpy(&numbers, data, sizeof numbers);
    adler32(numbers.first, NULL, 0);
    adler32(numbers.first, data + sizeof numbers, (uInt)(size - sizeof numbers));
    adler32_combine(numbers.first, numbers.second, numbers.length);
    return 0;
}
