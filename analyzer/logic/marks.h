/* What vectors showed of one clause. A byte of these per clause decides PC, CC, GACC and CACC,
 * so it is all that a predicate with too many paths records. */
#pragma once

/* Bit positions. Stored in hits: do not reorder. */
typedef enum {
    MARK_SEEN_FALSE,
    MARK_SEEN_TRUE,
    /* The clause determined the predicate: its value, then the result. */
    MARK_FALSE_GAVE_FALSE,
    MARK_FALSE_GAVE_TRUE,
    MARK_TRUE_GAVE_FALSE,
    MARK_TRUE_GAVE_TRUE,
    MARK_COUNT,
} Mark;
