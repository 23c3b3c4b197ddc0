#include "support/hostile.h"

Scratch *hostile_new(void)
{
    Scratch *scratch = scratch_new();
    scratch_write(scratch, HOSTILE_PATH,
                  "/* caf\xe9 \x1b[2J <!-- <script> */\n"
                  "int f(const char *s, int n)\n"
                  "{\n"
                  "    if (" HOSTILE_CLAUSE ") return 2;\n"
                  "    return n > 9 ? 1 : 0; // logicov-excuse: " HOSTILE_REASON "\n"
                  "}\n");
    scratch_write(scratch, "odd\xff\x01.c",
                  "int f(const char *, int);\n"
                  "int main(void)\n"
                  "{\n"
                  "    for (int n = 2; --n > 0;)\n"
                  "        f(\"\", n);\n"
                  "}\n");
    scratch_ok(scratch, "logicov cc gcc -w ./*.c && LOGICOV_TEST='" HOSTILE_TEST "' ./a.out");
    return scratch;
}
