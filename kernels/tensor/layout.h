/* Kernels that only move elements. No output may overlap an input. */
#pragma once

#include "base/isa.h"

#include <stddef.h>
#include <stdint.h>

/* Moves `count` rows of `width` elements. The indices must lie within the table. */
typedef void IndexedCopy(float *to, const float *from, const uint32_t *indices, size_t count,
                         size_t width);

typedef struct {
    void (*transpose)(float *out, const float *in, size_t rows, size_t columns);
    IndexedCopy *gather;  /* to[i] = from[indices[i]] */
    IndexedCopy *scatter; /* to[indices[i]] = from[i]; of equal indices the last wins */
} Layout;
ISA_DISPATCH(Layout, layout);
