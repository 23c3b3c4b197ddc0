#include "report/format.h"

#include "report/json.h"
#include "report/text.h"

#include <string.h>

static const Format formats[] = {
    {"text", ".txt ", false, text_write},
    {"json", ".json ", true, json_write},
};

const char *format_name_at(size_t index)
{
    return index < G_N_ELEMENTS(formats) ? formats[index].name : NULL;
}

const Format *format_find(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (strcmp(formats[i].name, name) == 0)
            return &formats[i];
    }
    return NULL;
}

const Format *format_for_path(const char *path)
{
    const char *dot = strrchr(path, '.');
    g_autofree char *ending = g_strconcat(dot ? dot : ".", " ", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (strcasestr(formats[i].endings, ending))
            return &formats[i];
    }
    return &formats[0];
}
