#include "describe.h"

#include <stdio.h>

char *option_choices(const Option *option, const char *separator)
{
    g_autofree const char **names = text_names(option->choices);
    return g_strjoinv(separator, (char **)names);
}

int main(int argc, char **argv)
{
    if (argc != 4) {
        fputs("usage: describe MAN_PAGE BASH_COMPLETION ZSH_COMPLETION\n", stderr);
        return STATUS_ERROR;
    }
    void (*const printers[])(void) = {print_man_page, print_bash_completion, print_zsh_completion};
    for (size_t i = 0; i < G_N_ELEMENTS(printers); i++) {
        bool opened = freopen(argv[i + 1], "w", stdout);
        if (opened)
            printers[i]();
        if (!opened || fflush(stdout) != 0 || ferror(stdout)) {
            perror(argv[i + 1]);
            return STATUS_ERROR;
        }
    }
    return STATUS_OK;
}
