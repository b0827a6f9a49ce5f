#include "base/memory.h"

#include "base/sizes.h"

#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define HUGE_PAGE (2 * MIB)

void *allocate(size_t count, size_t size)
{
    size_t bytes;
    void *memory = NULL;

    if (!__builtin_mul_overflow(count, size, &bytes) && bytes < PTRDIFF_MAX) {
        size_t alignment = bytes >= HUGE_PAGE / 2 ? HUGE_PAGE : CACHE_LINE;

        bytes = round_up(max_size(bytes, 1), alignment);
        memory = aligned_alloc(alignment, bytes);
        if (memory && alignment == HUGE_PAGE)
            madvise(memory, bytes, MADV_HUGEPAGE);
    }
    if (!memory) {
        fprintf(stderr, "no memory for %zu items of %zu bytes\n", count, size);
        abort();
    }
    return memory;
}

void free_pointee(void *pointer)
{
    void *memory;

    memcpy(&memory, pointer, sizeof memory);
    free(memory);
}

static pthread_key_t scratch_owner;

static void create_scratch_owner(void)
{
    pthread_key_create(&scratch_owner, free);
}

void *scratch(ScratchLevel level)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static _Thread_local char *areas;

    if (!areas) {
        areas = allocate(SCRATCH_LEVELS, SCRATCH_BYTES);
        pthread_once(&once, create_scratch_owner);
        pthread_setspecific(scratch_owner, areas);
    }
    return areas + level * SCRATCH_BYTES;
}

size_t l2_cache_bytes(void)
{
    /* Asking costs a trap in a virtual machine. */
    static _Thread_local size_t bytes;

    if (!bytes) {
        long reported = sysconf(_SC_LEVEL2_CACHE_SIZE);
        bytes = reported > 0 ? (size_t)reported : 512 * KIB;
    }
    return bytes;
}
