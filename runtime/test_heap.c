/* The allocator of written tests. The text from the blank line on is copied into them. */
#include <stddef.h>
static unsigned failing_allocation;

/* The source's allocations and the inputs that it may free are listed here, and what is left is
 * freed when a test ends. So tests never leak, and say nothing of who owns what. */
static void **heap_blocks;
static size_t heap_count;
static unsigned allocations;

static void *heap_keep(void *block)
{
    heap_blocks = __builtin_realloc(heap_blocks, (heap_count + 1) * sizeof *heap_blocks);
    if (!heap_blocks)
        __builtin_abort();
    return heap_blocks[heap_count++] = block;
}

static void heap_forget(const void *block)
{
    size_t i = heap_count;
    while (i > 0 && heap_blocks[i - 1] != block)
        i--;
    if (i > 0)
        heap_blocks[i - 1] = heap_blocks[--heap_count];
}

static void heap_release(void)
{
    while (heap_count > 0)
        __builtin_free(heap_blocks[--heap_count]);
}

void *on_heap(const void *bytes, size_t size)
{
    return __builtin_memcpy(heap_keep(__builtin_malloc(size)), bytes, size);
}

void *test_realloc(void *block, size_t size)
{
    if (++allocations == failing_allocation)
        return NULL;
    heap_forget(block);
    return heap_keep(__builtin_realloc(block, size ? size : 1));
}

void *test_malloc(size_t size)
{
    return test_realloc(NULL, size);
}

void *test_calloc(size_t count, size_t size)
{
    void *block = size && count > (size_t)-1 / size ? NULL : test_malloc(count * size);
    return block ? __builtin_memset(block, 0, count * size) : NULL;
}

char *test_strndup(const char *text, size_t limit)
{
    size_t length = 0;
    char *copy;
    while (length < limit && text[length])
        length++;
    copy = test_calloc(length + 1, 1);
    return copy ? __builtin_memcpy(copy, text, length) : NULL;
}

char *test_strdup(const char *text)
{
    return test_strndup(text, (size_t)-1);
}

void test_free(void *block)
{
    heap_forget(block);
    __builtin_free(block);
}
