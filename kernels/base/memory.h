#pragma once

#include <stddef.h>

/* Aligned to a cache line, and on huge pages where it is large. Aborts when memory has run out.
 * Release it with free(). */
void *allocate(size_t count, size_t size) __attribute__((malloc, returns_nonnull));

/* Frees a pointer from allocate() at the end of its scope. */
#define AUTO_FREE __attribute__((cleanup(free_pointee)))
void free_pointee(void *pointer);

/* A kernel uses the area of its own level, so that it can call the kernels of the levels below. */
typedef enum { SCRATCH_PACKING, SCRATCH_OPERANDS, SCRATCH_LEVELS } ScratchLevel;

#define SCRATCH_BYTES ((size_t)1 << 20)

/* SCRATCH_BYTES that belong to the calling thread until it ends. */
void *scratch(ScratchLevel level);

size_t l2_cache_bytes(void);
