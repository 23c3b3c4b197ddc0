/* The table of commands in other programs' terms. The build runs these, and installs the output. */
#pragma once

#include "cli/commands.h"

void print_man_page(void);
void print_bash_completion(void);
void print_zsh_completion(void);

#define FOR_EACH_COMMAND(command)                                                                  \
    for (const Command *const *at_ = commands, *(command); ((command) = *at_); at_++)
#define FOR_EACH_OPTION(option, command)                                                           \
    for (const Option *(option) = (command)->options; (option) && (option)->name; (option)++)

/* Returns the option's choices with `separator` between them. The caller frees it. */
char *option_choices(const Option *option, const char *separator);
