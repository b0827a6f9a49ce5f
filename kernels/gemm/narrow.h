/* A product with so few columns that tiles would be mostly empty, taken as dot products. */
#pragma once

#include "base/memory.h"
#include "gemm/gemm.h"
#include "gemm/real.h"

#define DOT_ROWS ((size_t)4)
#define DOT_DEPTH ((size_t)4096)

/* It takes depth to repay summing the lanes of each dot product, and rows to repay transposing B.
 */
static inline bool is_narrow(const GemmShape *shape)
{
    if (shape->ldb == 1)
        return shape->k >= 4;
    return shape->n <= REAL_LANES / 2 && shape->k >= 8 * REAL_LANES * shape->n &&
           shape->m >= 8 * shape->n;
}

/* Lane i of the result is a part of the total of sums[i % DOT_ROWS]. */
SIMD_INLINE Floats interleave_sums(const Reals sums[DOT_ROWS])
{
    return fold(fold((Floats)sums[0], (Floats)sums[2]), fold((Floats)sums[1], (Floats)sums[3]));
}

SIMD_INLINE Real total_of(const Reals sums[DOT_ROWS], size_t row)
{
    const bool interleaved = FLOATS_PER_REAL == 1;
    const Reals parts = interleaved ? (Reals)interleave_sums(sums) : sums[row];
    const size_t first = interleaved ? row : 0, step = interleaved ? DOT_ROWS : 1;
    Real total = parts[first];

    UNROLLED
    for (size_t lane = first + step; lane < REAL_LANES; lane += step)
        total += parts[lane];
    return total;
}

SIMD_INLINE void add_dots(size_t rows, GemmShape shape, const Real *a, const Real *column, Real *c)
{
    const size_t rest = shape.k % REAL_LANES, whole = shape.k - rest;
    Reals sums[DOT_ROWS] = {0};

    for (size_t i = 0; i < whole; i += REAL_LANES) {
        UNROLLED
        for (size_t r = 0; r < rows; r++)
            sums[r] += (Reals)load(a + r * shape.lda + i) * (Reals)load(column + i);
    }
    if (rest > 0) {
        UNROLLED
        for (size_t r = 0; r < rows; r++)
            sums[r] += load_first_reals(a + r * shape.lda + whole, rest) *
                       load_first_reals(column + whole, rest);
    }
    UNROLLED
    for (size_t r = 0; r < rows; r++)
        c[r * shape.ldc] = total_of(sums, r) + (shape.accumulate ? c[r * shape.ldc] : 0);
}

SIMD_INLINE void multiply_columns(const GemmShape *shape, size_t n, const Real *a,
                                  const Real *columns, Real *c)
{
    size_t row = 0;

    for (; row + DOT_ROWS <= shape->m; row += DOT_ROWS) {
        for (size_t j = 0; j < n; j++)
            add_dots(DOT_ROWS, *shape, a + row * shape->lda, columns + j * DOT_DEPTH,
                     c + row * shape->ldc + j);
    }
    for (; row < shape->m; row++) {
        for (size_t j = 0; j < n; j++)
            add_dots(1, *shape, a + row * shape->lda, columns + j * DOT_DEPTH,
                     c + row * shape->ldc + j);
    }
}

static void multiply_narrow(const GemmShape *shape, const Real *a, const Real *b, Real *c)
{
    if (shape->ldb == 1) {
        multiply_columns(shape, 1, a, b, c);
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
        multiply_columns(&part, part.n, a + start, columns, c);
        part.accumulate = true;
    }
}
