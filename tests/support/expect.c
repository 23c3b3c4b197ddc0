#include "support/expect.h"

#include "support/test.h"

#include <stdlib.h>
#include <string.h>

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
