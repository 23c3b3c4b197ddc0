/* libFuzzer's entry. LOGICOV_FUZZ_TARGET names the parser; scripts/validate/fuzz runs them all. */
#include <glib.h>

#include "support/fuzz_targets.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const FuzzTarget *target = fuzz_target_find(g_getenv("LOGICOV_FUZZ_TARGET"));
    g_assert(target);
    target->parse(bytes, size);
    return 0;
}
