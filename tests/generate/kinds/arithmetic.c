/* Values that only a solver finds. */
#include <stdint.h>

static uint32_t scramble(uint32_t key)
{
    key ^= key >> 16;
    key *= 0x45D9F3BU;
    return key ^ key >> 13;
}

int unlocks(uint32_t key, uint32_t salt)
{
    return salt > 1000 && scramble(key + salt) == 0xC0FFEE42U;
}

int is_intact(const uint8_t frame[6])
{
    unsigned sum = 0;
    for (int i = 0; i < 4; i++)
        sum = sum * 33 + frame[i];
    if (frame[0] != 0xA5)
        goto refuse;
    if (sum % 65521 == 4242 && (frame[4] << 8 | frame[5]) == (int)(sum & 0xFFFF))
        return 1;
refuse:
    return 0;
}

int triangle(short a, short b, short c)
{
    if (a <= 0 || b <= 0 || c <= 0)
        return -1;
    if (a + b <= c || a + c <= b || b + c <= a)
        return 0;
    if (a == b && b == c)
        return 3;
    return a == b || b == c || a == c ? 2 : 1;
}
