#include "support/door.h"

Scratch *door_new(void)
{
    Scratch *scratch = scratch_new();
    scratch_write(scratch, "src/door.c",
                  "int admit(int paid, int age, int guest)\n"
                  "{\n"
                  "    if (paid && (age < 12 || guest))\n"
                  "        return 1;\n"
                  "    return 0;\n"
                  "}\n"
                  "int sign(int n)\n"
                  "{\n"
                  "    return n > 0 ? 1 : 0;\n"
                  "}\n");
    scratch_write(scratch, "tests/main.c",
                  "int admit(int, int, int), sign(int);\n"
                  "int main(int argc, char **argv)\n"
                  "{\n"
                  "    for (int i = 1; i < argc; i++)\n"
                  "        admit(argv[i][0] - '0', (argv[i][1] - '0') * 10, argv[i][2] - '0');\n"
                  "    return sign(1) + sign(0) - 1;\n"
                  "}\n");
    return scratch;
}

void door_measure(Scratch *scratch, const char *arguments)
{
    scratch_ok(scratch, "logicov cc cc src/*.c tests/main.c -o door && ./door %s", arguments);
}
