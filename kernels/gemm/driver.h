/* The loops around the micro-kernel, for elements of type GEMM_REAL. */
#pragma once

#include "base/memory.h"
#include "gemm/blocking.h"
#include "gemm/microkernel.h"
#include "gemm/narrow.h"

/* Up to here A and B fit into L1, and planning would cost more than it could gain. */
enum { TINY_DEPTH = 32, TINY_OPERANDS = 8192 };

/* A part of B. The one after the last has no depth. */
typedef struct {
    size_t row, column, depth, width;
} Block;

static Block block_at(const GemmShape *shape, Blocking blocking, size_t row, size_t column)
{
    return (Block){row, column, min_size(blocking.depth, shape->k - row),
                   min_size(blocking.width, shape->n - column)};
}

static Block block_after(const GemmShape *shape, Blocking blocking, Block block)
{
    if (block.column + block.width < shape->n)
        return block_at(shape, blocking, block.row, block.column + block.width);
    return block_at(shape, blocking, block.row + block.depth, 0);
}

/* Sets only what is read: clearing the rest would slow a tiny product. */
SIMD_INLINE void start_pass(Pass *pass, const GemmShape *shape, Block block, const Real *a,
                            const Real *b, Real *c)
{
    pass->a = a + block.row;
    pass->b = b + block.row * shape->ldb + block.column;
    pass->c = c + block.column;
    pass->lda = shape->lda;
    pass->ldb = shape->ldb;
    pass->ldc = shape->ldc;
    pass->depth = block.depth;
    pass->width = block.width;
    pass->panel_stride = PANEL;
    pass->accumulate = shape->accumulate || block.row > 0;
    pass->prefetch_reals = 0;
    pass->packing.rows = 0;
}

/* The extra row keeps the panels of a block from starting in the same cache set. */
static size_t packed_panel_stride(size_t depth)
{
    return (depth + 1) * PANEL;
}

static Packing packing_of(Block block, const Real *b, size_t ldb, Real *to)
{
    return (Packing){.from = b + block.row * ldb + block.column,
                     .to = to,
                     .ld = ldb,
                     .panel_stride = packed_panel_stride(block.depth),
                     .rows = block.depth};
}

static void pack_columns(Packing job, size_t first, size_t end)
{
    for (size_t row = 0; row < job.rows && first < end; row++, job.from += job.ld) {
        Real *to = job.to + first / PANEL * job.panel_stride + row * PANEL;
        size_t column = first;

        for (; column + PANEL <= end; column += PANEL, to += job.panel_stride)
            copy_panel_row(to, job.from + column);
        for (; column < end; column += REAL_LANES, to += REAL_LANES)
            store(to,
                  (Floats)load_first_reals(job.from + column, min_size(end - column, REAL_LANES)));
    }
}

/* Sets the pace so that the tiles of a strip cover the next strip between them, and a little more.
 */
static void assign_prefetching(Pass *pass, bool wanted)
{
    size_t panels = max_size(pass->width / PANEL, 1);
    size_t reals = min_size(divide_up(LINE_REALS + 2, panels), LINE_REALS);

    pass->prefetch_reals = wanted ? reals : 0;
}

/* Gives the tiles of `m` rows as much of `job`, which is `width` wide, as they can take. */
static void assign_packing(Pass *pass, size_t m, Packing job, size_t width)
{
    job.panels = min_size(pass->width, width) / PANEL;
    job.rows_per_strip = min_size(divide_up(job.rows, divide_up(m, TILE_ROWS)), pass->depth);
    job.steps_per_row = min_size(pass->depth / max_size(job.rows_per_strip, 1), 8);
    pass->packing = job;
}

static void multiply_packed(const GemmShape *shape, Blocking blocking, const Real *a, const Real *b,
                            Real *c)
{
    Real *packed = scratch(SCRATCH_PACKING);
    Real *spare = packed + packed_panel_stride(blocking.depth) * (blocking.width / PANEL);
    Block block = block_at(shape, blocking, 0, 0);

    pack_columns(packing_of(block, b, shape->ldb, packed), 0, block.width);
    while (block.depth > 0) {
        Block next = block_after(shape, blocking, block);
        Packing job = packing_of(next, b, shape->ldb, spare);
        Pass pass;

        start_pass(&pass, shape, block, a, b, c);
        pass.b = packed;
        pass.ldb = PANEL;
        pass.panel_stride = packed_panel_stride(block.depth);
        assign_prefetching(&pass, blocking.prefetch);
        assign_packing(&pass, shape->m, job, next.width);
        multiply_rows(&pass, shape->m);

        /* What the tiles left: the last rows of their panels, and all rows of the others. */
        size_t shared = pass.packing.panels * PANEL;
        pack_columns(pass.packing, 0, shared);
        pack_columns(job, shared, next.width);
        spare = packed;
        packed = job.to;
        block = next;
    }
}

static void multiply_in_place(const GemmShape *shape, Blocking blocking, const Real *a,
                              const Real *b, Real *c)
{
    for (Block block = block_at(shape, blocking, 0, 0); block.depth > 0;
         block = block_after(shape, blocking, block)) {
        Pass pass;

        start_pass(&pass, shape, block, a, b, c);
        assign_prefetching(&pass, blocking.prefetch);
        multiply_rows(&pass, shape->m);
    }
}

/* Out of line, so that a tiny product does not pay for this stack frame. */
static __attribute__((noinline)) void multiply_large(const GemmShape *shape, const Real *a,
                                                     const Real *b, Real *c)
{
    if (is_narrow(shape)) {
        multiply_narrow(shape, a, b, c);
        return;
    }
    Blocking blocking = choose_blocking(shape, sizeof(Real), PANEL);

    if (blocking.packed)
        multiply_packed(shape, blocking, a, b, c);
    else
        multiply_in_place(shape, blocking, a, b, c);
}

static void multiply(const GemmShape *shape, const Real *a, const Real *b, Real *c)
{
    Pass pass;

    if (shape->m == 0 || shape->n == 0)
        return;
    if (shape->k > TINY_DEPTH || (shape->m + shape->n) * shape->k > TINY_OPERANDS ||
        is_narrow(shape)) {
        multiply_large(shape, a, b, c);
        return;
    }
    start_pass(&pass, shape, (Block){.depth = shape->k, .width = shape->n}, a, b, c);
    multiply_rows(&pass, shape->m);
}
