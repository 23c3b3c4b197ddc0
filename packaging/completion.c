#include "describe.h"

#include <stdio.h>
#include <string.h>

static bool takes_path(const Option *option)
{
    return g_strv_contains((const char *[]){"PATH", "FILE", "DIR", "GLOB", NULL}, option->value);
}

/* What follows its options is another program's command line. */
static bool takes_command(const Command *command)
{
    return command->syntax == SYNTAX_COMMAND || command->syntax == SYNTAX_RAW;
}

/* Follows the three functions that hold the table. */
static const char bash_body[] =
    "_logicov() {\n"
    "    local word=${COMP_WORDS[COMP_CWORD]} at=$((COMP_CWORD - 1)) options values wraps=\n"
    "    local command=${COMP_WORDS[1]}\n"
    "    COMPREPLY=()\n"
    "    if ((COMP_CWORD == 1)) || [[ $command == help ]]; then\n"
    "        mapfile -t COMPREPLY < <(compgen -W \"$(_logicov_commands)\" -- \"$word\")\n"
    "        return\n"
    "    fi\n"
    "    _logicov_options \"$command\"\n"
    "    local i\n"
    "    for ((i = 2; i <= COMP_CWORD; i++)); do\n"
    "        if [[ $wraps && ${COMP_WORDS[i]} != -* ]]; then\n"
    "            if declare -F _command_offset >/dev/null; then\n"
    "                _command_offset \"$i\"\n"
    "            elif ((i == COMP_CWORD)); then\n"
    "                mapfile -t COMPREPLY < <(compgen -c -- \"$word\")\n"
    "            fi\n"
    "            return\n"
    "        fi\n"
    "        [[ ! $wraps && $i -lt $COMP_CWORD && ${COMP_WORDS[i]} == -- ]] && return\n"
    "    done\n"
    "    # Bash makes three words of --name=value.\n"
    "    [[ $word == = ]] && word=\n"
    "    [[ ${COMP_WORDS[at]} == = ]] && at=$((at - 1))\n"
    "    if _logicov_values \"$command ${COMP_WORDS[at]}\"; then\n"
    "        compopt +o default 2>/dev/null\n"
    "        mapfile -t COMPREPLY < <(compgen -W \"$values\" -- \"$word\")\n"
    "    elif [[ $word == -* ]]; then\n"
    "        mapfile -t COMPREPLY < <(compgen -W \"$options\" -- \"$word\")\n"
    "    fi\n"
    "}\n\n"
    "complete -o default -F _logicov logicov\n";

static void print_bash_values(const Command *command, const Option *option)
{
    if (!option->value || takes_path(option))
        return;
    printf("    '%s --%s'", command->name, option->name);
    if (option->letter)
        printf(" | '%s -%c'", command->name, option->letter);
    g_autofree char *choices = option->choices ? option_choices(option, " ") : g_strdup("");
    printf(") values='%s' ;;\n", choices);
}

void print_bash_completion(void)
{
    fputs("# Bash completion for logicov.\n\n_logicov_commands() {\n    echo", stdout);
    FOR_EACH_COMMAND (command)
        printf(" %s", command->name);
    puts(" --help --version\n}\n\n_logicov_options() {\n    case $1 in");
    FOR_EACH_COMMAND (command) {
        printf("    %s) options='", command->name);
        FOR_EACH_OPTION (option, command)
            printf("--%s ", option->name);
        printf("--help'%s ;;\n", takes_command(command) ? " wraps=yes" : "");
    }
    puts("    esac\n}\n\n# Fails unless the option takes a value other than a path.\n"
         "_logicov_values() {\n    case $1 in");
    FOR_EACH_COMMAND (command) {
        FOR_EACH_OPTION (option, command)
            print_bash_values(command, option);
    }
    printf("    *) return 1 ;;\n    esac\n}\n\n%s", bash_body);
}

/* Prints a word of the script: `before`, the text with what _arguments reads escaped, `after`. */
static void print_zsh_word(const char *before, const char *text, const char *after)
{
    g_autoptr(GString) word = g_string_new(before);
    for (; *text; text++)
        g_string_append_printf(word, "%s%c", strchr("[]:\\", *text) ? "\\" : "", *text);
    g_autofree char *quoted = g_shell_quote(g_string_append(word, after)->str);
    printf(" \\\n        %s", quoted);
}

static char *zsh_value(const Option *option)
{
    if (!option->value)
        return g_strdup("]");
    g_autofree char *choices = option->choices ? option_choices(option, " ") : NULL;
    if (choices)
        return g_strdup_printf("]:%s:(%s)", option->value, choices);
    return g_strdup_printf("]:%s:%s", option->value, takes_path(option) ? "_files" : " ");
}

static void print_zsh_option(const Option *option)
{
    const char *repeats = option->repeats ? "*" : "";
    g_autofree char *value = zsh_value(option);
    g_autofree char *name =
        g_strdup_printf("%s--%s%s[", repeats, option->name, option->value ? "=" : "");
    print_zsh_word(name, option->help, value);
    if (!option->letter)
        return;
    g_autofree char *letter = g_strdup_printf("%s-%c[", repeats, option->letter);
    print_zsh_word(letter, option->help, value);
}

static void print_zsh_command(const Command *command)
{
    printf("%s)\n    _arguments -S%s", command->name, takes_command(command) ? " -A '-*'" : "");
    FOR_EACH_OPTION (option, command)
        print_zsh_option(option);
    const char *operands = takes_command(command)               ? "*::command:_normal"
                           : g_str_equal(command->name, "help") ? ":command:_logicov_commands"
                                                                : "*:path:_files";
    printf(" \\\n        '--help[explain this command]' '%s'\n    ;;\n", operands);
}

void print_zsh_completion(void)
{
    fputs("#compdef logicov\n\n_logicov_commands() {\n    local -a names\n    set --", stdout);
    FOR_EACH_COMMAND (command) {
        g_autofree char *name = g_strconcat(command->name, ":", NULL);
        print_zsh_word(name, command->summary, "");
    }
    puts("\n    names=(\"$@\")\n    _describe command names\n}\n\n"
         "if ((CURRENT == 2)); then\n"
         "    _arguments '--help[list the commands]' '--version[print the version]' \\\n"
         "        ':command:_logicov_commands'\n"
         "    return\nfi\n\nshift words\n((CURRENT--))\ncase $words[1] in");
    FOR_EACH_COMMAND (command)
        print_zsh_command(command);
    puts("esac");
}
