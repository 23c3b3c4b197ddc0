#include "support/door.h"

#include "support/test.h"

#include <stdlib.h>
#include <string.h>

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

void expect(Scratch *scratch, const char *command, int status, const char *pattern)
{
    scratch_run(scratch, "%s", command);
    g_autofree char *printed = g_strconcat(scratch->out, scratch->err, NULL);
    g_autofree char *anywhere = g_strconcat("*", pattern, "*", NULL);
    ck_assert_msg(scratch->status == status && g_pattern_match_simple(anywhere, printed),
                  "%s\nwanted status %d and: %s\ngot status %d and:\n%.2000s", command, status,
                  pattern, scratch->status, printed);
}

void expect_absent(const Scratch *scratch, const char *text)
{
    ck_assert_msg(!strstr(scratch->out, text) && !strstr(scratch->err, text),
                  "'%s' is in:\n%.2000s%.500s", text, scratch->out, scratch->err);
}

void expect_json(const cJSON *root, const char *path, const char *text)
{
    g_auto(GStrv) steps = g_strsplit(path, ".", -1);
    for (char **step = steps; *step; step++)
        root = cJSON_IsArray(root) ? cJSON_GetArrayItem(root, (int)strtol(*step, NULL, 10))
                                   : cJSON_GetObjectItemCaseSensitive(root, *step);
    char *printed = cJSON_PrintUnformatted(root);
    const char *got = cJSON_IsString(root) ? root->valuestring : printed;
    ck_assert_msg(strcmp(got ? got : "absent", text) == 0, "%s is %.2000s, not %s", path,
                  got ? got : "absent", text);
    cJSON_free(printed);
}
