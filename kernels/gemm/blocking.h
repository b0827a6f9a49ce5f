#pragma once

#include "gemm/gemm.h"

/* B is cut into blocks of `depth` rows and `width` columns, each of which meets all rows of A. */
typedef struct {
    size_t depth, width;
    bool packed;   /* two blocks then fit into SCRATCH_BYTES */
    bool prefetch; /* A is too large to be in the cache already */
} Blocking;

/* `panel` is the micro-kernel's width in elements, and divides the width of a block. */
Blocking choose_blocking(const GemmShape *shape, size_t element_bytes, size_t panel);
