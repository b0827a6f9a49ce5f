/* A product with so few columns that tiles would be mostly empty, taken as dot products. */
#pragma once

#include "base/memory.h"
#include "gemm/gemm.h"
#include "gemm/real.h"

#define DOT_ROWS ((size_t)4)
#define DOT_DEPTH ((size_t)4096)

/* B is transposed first, which takes some rows of A to repay. */
static inline bool is_narrow(const GemmShape *shape)
{
    return shape->k >= 8 * REAL_LANES && shape->n <= REAL_LANES * 3 / 4 &&
           (shape->ldb == 1 || shape->m >= 8 * shape->n);
}

SIMD_INLINE void add_dots(size_t rows, const GemmShape *shape, const Real *a, const Real *column,
                          Real *c)
{
    Reals sums[DOT_ROWS] = {0};
    size_t i = 0;

    for (; i + REAL_LANES <= shape->k; i += REAL_LANES) {
        UNROLLED
        for (size_t r = 0; r < rows; r++)
            sums[r] += (Reals)load(a + r * shape->lda + i) * (Reals)load(column + i);
    }
    UNROLLED
    for (size_t r = 0; r < rows; r++) {
        Real dot = shape->accumulate ? c[r * shape->ldc] : 0;

        if (i < shape->k)
            sums[r] += load_first_reals(a + r * shape->lda + i, shape->k - i) *
                       load_first_reals(column + i, shape->k - i);
        UNROLLED
        for (size_t lane = 0; lane < REAL_LANES; lane++)
            dot += sums[r][lane];
        c[r * shape->ldc] = dot;
    }
}

static void multiply_columns(const GemmShape *shape, const Real *a, const Real *columns, Real *c)
{
    size_t row = 0;

    for (; row + DOT_ROWS <= shape->m; row += DOT_ROWS) {
        for (size_t j = 0; j < shape->n; j++)
            add_dots(DOT_ROWS, shape, a + row * shape->lda, columns + j * DOT_DEPTH,
                     c + row * shape->ldc + j);
    }
    for (; row < shape->m; row++) {
        for (size_t j = 0; j < shape->n; j++)
            add_dots(1, shape, a + row * shape->lda, columns + j * DOT_DEPTH,
                     c + row * shape->ldc + j);
    }
}

static void multiply_narrow(const GemmShape *shape, const Real *a, const Real *b, Real *c)
{
    if (shape->ldb == 1) {
        multiply_columns(shape, a, b, c);
        return;
    }
    Real *columns = scratch(SCRATCH_PACKING);
    GemmShape part = *shape;

    for (size_t start = 0; start < shape->k; start += DOT_DEPTH) {
        part.k = min_size(DOT_DEPTH, shape->k - start);
        for (size_t j = 0; j < shape->n; j++) {
            for (size_t i = 0; i < part.k; i++)
                columns[j * DOT_DEPTH + i] = b[(start + i) * shape->ldb + j];
        }
        multiply_columns(&part, a + start, columns, c);
        part.accumulate = true;
    }
}
