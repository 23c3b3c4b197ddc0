#include "model/program.h"

#include <string.h>

enum { BLOCK_SIZE = 1 << 14 };

struct Program {
    GPtrArray *blocks;
    GPtrArray *arrays;
    char *free_space;
    size_t free_size;
};

Program *program_new(void)
{
    Program *program = g_new0(Program, 1);
    program->blocks = g_ptr_array_new_with_free_func(g_free);
    program->arrays = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    return program;
}

void program_free(Program *program)
{
    if (!program)
        return;
    g_ptr_array_unref(program->blocks);
    g_ptr_array_unref(program->arrays);
    g_free(program);
}

void *program_allocate(Program *program, size_t size)
{
    size = (size + sizeof(uint64_t) - 1) & ~(sizeof(uint64_t) - 1);
    if (size > program->free_size) {
        program->free_size = MAX(size, BLOCK_SIZE);
        program->free_space = g_malloc(program->free_size);
        g_ptr_array_add(program->blocks, program->free_space);
    }
    program->free_size -= size;
    program->free_space += size;
    return memset(program->free_space - size, 0, size);
}

const char *program_keep(Program *program, const char *text)
{
    size_t size = strlen(text) + 1;
    return memcpy(program_allocate(program, size), text, size);
}

GArray *program_array(Program *program, guint element_size)
{
    GArray *array = g_array_new(FALSE, TRUE, element_size);
    g_ptr_array_add(program->arrays, array);
    return array;
}
