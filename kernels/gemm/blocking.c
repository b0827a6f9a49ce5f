#include "gemm/blocking.h"

#include "base/memory.h"
#include "base/sizes.h"

/* The size of equal pieces of `total`, each a multiple of `unit` and no larger than needed. */
static size_t even_piece(size_t total, size_t limit, size_t unit)
{
    limit = max_size(limit / unit, 1) * unit;
    return round_up(divide_up(total, divide_up(total, limit)), unit);
}

/* Rows this far apart share one set of L1, and few of L2. */
static bool rows_collide(size_t stride_bytes)
{
    return stride_bytes % (4 * KIB) == 0;
}

/* More rows at a time spare visits to C, but each long one is a stream for the prefetcher. */
static size_t streamed_rows(size_t m, size_t stride_bytes, bool from_dram)
{
    if (m <= 3 && stride_bytes >= 2 * KIB)
        return 6;
    return rows_collide(stride_bytes) || from_dram ? 8 : 32;
}

Blocking choose_blocking(const GemmShape *shape, size_t element_bytes, size_t panel)
{
    const size_t l2 = min_size(l2_cache_bytes(), SCRATCH_BYTES * 3 / 4) / element_bytes;
    const size_t m = shape->m, n = shape->n, k = shape->k, ldb_bytes = shape->ldb * element_bytes;
    /* The hardware keeps up with rows of A that come from L3. */
    const bool prefetch = m * k > 4 * l2 && !rows_collide(shape->lda * element_bytes);

    /* B has short rows, which are nearly as good as packed ones unless they are read often. */
    if (shape->ldb <= 2 * panel ||
        (ldb_bytes <= 640 && m * ldb_bytes < 56 * KIB && k * shape->ldb <= l2 / 2)) {
        size_t limit = max_size(l2 / 2 / max_size(shape->ldb, panel), 1);
        return (Blocking){even_piece(k, limit, 1), round_up(n, panel), false, prefetch};
    }
    /* Too few rows to repay packing: B streams by, a few whole rows at a time. */
    const bool from_dram = k * shape->ldb > 24 * l2;
    if (m <= (rows_collide(ldb_bytes) || from_dram ? 14 : 20)) {
        size_t depth = even_piece(k, streamed_rows(m, ldb_bytes, from_dram), 1);
        return (Blocking){depth, even_piece(n, l2 / 4 / depth, panel), false, false};
    }
    /* Deep blocks visit C seldom, and wide ones A. The first block is packed with nothing to hide
     * it behind, so the fewer the rows, the smaller the blocks. */
    size_t elements = min_size(m * 256, l2 / 2);
    size_t depth = even_piece(k, min_size(max_size(elements / panel, 256), 1408), 1);
    size_t narrowest = 2 * panel * depth > l2 / 2 ? panel : 2 * panel;
    size_t width = even_piece(n, max_size(elements / max_size(depth, 8), narrowest), panel);
    return (Blocking){depth, width, true, prefetch};
}
