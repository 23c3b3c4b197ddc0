/* A measured project whose paths, source, reasons and test names hold every kind of markup. */
#pragma once

#include "support/project.h"

/* The clause that is never true, in HOSTILE_PATH at line 4. */
#define HOSTILE_CLAUSE "s == \"</template></script><b id=x>&amp;]]>|`{0}[a](b)\\\\|\""
#define HOSTILE_PATH "=a|`<i>&\"#1 \xc3\xa9.c"
#define HOSTILE_REASON "@all *why* <img src=x>"
#define HOSTILE_TEST "<u>name"

/* CACC is 4 of 5, with 1 excused. A second path and a comment are not UTF-8. */
Scratch *hostile_new(void);
