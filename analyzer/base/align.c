/* Myers's algorithm ("An O(ND) difference algorithm and its variations", 1986). */
#include "base/align.h"

#include <glib.h>
#include <string.h>

/* Memory grows with the square of this. */
enum { MAX_EDITS = 2000 };

typedef struct {
    uint64_t hash;
    uint32_t index;
} Element;

#define AT(elements, index) g_array_index(elements, Element, index)

/* Leaves out the elements that `other` lacks, which would only cost edits. */
static GArray *shared_elements(Sequence own, Sequence other, bool backwards)
{
    g_autoptr(GHashTable) known = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (uint32_t i = 0; i < other.count; i++)
        g_hash_table_add(known, (void *)&other.hashes[i]);
    GArray *elements = g_array_new(FALSE, FALSE, sizeof(Element));
    for (uint32_t i = 0; i < own.count; i++) {
        uint32_t index = backwards ? own.count - 1 - i : i;
        if (g_hash_table_contains(known, &own.hashes[index]))
            g_array_append_vals(elements, &(Element){own.hashes[index], index}, 1);
    }
    return elements;
}

/* How far into `before` a path of so many edits gets on a diagonal. */
static int *reach_at(const GArray *reaches, int edits, int diagonal)
{
    return &g_array_index(reaches, int, edits *(edits + 1) / 2 + (diagonal + edits) / 2);
}

/* Returns where the last edit of the best path to that diagonal leaves it. `diagonal` becomes the
 * one that the path came from. */
static int last_edit(const GArray *reaches, int edits, int *diagonal)
{
    if (edits == 0)
        return 0;
    int at = *diagonal;
    bool inserts = at == -edits || (at != edits && *reach_at(reaches, edits - 1, at - 1) <
                                                       *reach_at(reaches, edits - 1, at + 1));
    *diagonal += inserts ? 1 : -1;
    return *reach_at(reaches, edits - 1, *diagonal) + !inserts;
}

static void trace_back(const GArray *reaches, int edits, int diagonal, const GArray *before,
                       const GArray *now, uint32_t *matches)
{
    for (; edits >= 0; edits--) {
        int own = diagonal;
        for (int x = last_edit(reaches, edits, &diagonal); x < *reach_at(reaches, edits, own); x++)
            matches[AT(now, x - own).index] = AT(before, x).index;
    }
}

static void match_elements(const GArray *before, const GArray *now, uint32_t *matches)
{
    int width = (int)before->len;
    int height = (int)now->len;
    g_autoptr(GArray) reaches = g_array_new(FALSE, FALSE, sizeof(int));
    for (int edits = 0; edits <= MAX_EDITS; edits++) {
        for (int diagonal = -edits; diagonal <= edits; diagonal += 2) {
            int x = last_edit(reaches, edits, &(int){diagonal});
            while (x < width && x - diagonal < height &&
                   AT(before, x).hash == AT(now, x - diagonal).hash)
                x++;
            g_array_append_val(reaches, x);
            if (x >= width && x - diagonal >= height) {
                trace_back(reaches, edits, diagonal, before, now, matches);
                return;
            }
        }
    }
    guint common = MIN(before->len, now->len);
    guint head = 0;
    for (; head < common && AT(before, head).hash == AT(now, head).hash; head++)
        matches[AT(now, head).index] = AT(before, head).index;
    for (guint i = 1; i <= common - head; i++) {
        if (AT(before, before->len - i).hash != AT(now, now->len - i).hash)
            break;
        matches[AT(now, now->len - i).index] = AT(before, before->len - i).index;
    }
}

uint32_t *align(Sequence before, Sequence now, bool backwards)
{
    uint32_t *matches = g_new(uint32_t, now.count + 1);
    memset(matches, 0xff, now.count * sizeof *matches);
    g_autoptr(GArray) old_elements = shared_elements(before, now, backwards);
    g_autoptr(GArray) new_elements = shared_elements(now, before, backwards);
    match_elements(old_elements, new_elements, matches);
    return matches;
}
