/* What the options of GCC and Clang do to the meaning of C. Only those that are listed are known.
 */
#pragma once

typedef enum {
    /* It may change anything. */
    OPTION_UNKNOWN,
    /* It changes no type, no constant, and no value that C defines. */
    OPTION_HARMLESS,
    /* On the command line, libclang is given it or learns of it from the predefined macros. */
    OPTION_MIRRORED,
    /* It changes only floating-point results, or only the layout of structures. */
    OPTION_CHANGES_FLOATS,
    OPTION_CHANGES_LAYOUT,
} OptionEffect;

OptionEffect option_effect(const char *option);
