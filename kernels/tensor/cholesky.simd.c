#include "tensor/cholesky.h"

#include "base/loops.h"
#include "base/memory.h"
#include "gemm/gemm.h"

#include <math.h>

/* Rows are factorised in bands, and each band in groups of a tile's height. */
#define BAND ((size_t)96)
#define GROUP ((size_t)6)
#define MAX_DEPTH (SCRATCH_BYTES / sizeof(float) / BAND)

/* Subtracts from `rows` what the finished rows `done` contribute to them: nearly all the work. */
static void eliminate(float *matrix, size_t n, Span done, Span rows)
{
    float *negated = scratch(SCRATCH_OPERANDS);

    for (size_t used = 0; used < done.count; used += MAX_DEPTH) {
        const size_t depth = min_size(MAX_DEPTH, done.count - used);
        const float *above = matrix + (done.start + used) * n + rows.start;
        const GemmShape shape = {rows.count, n - rows.start,    depth, depth, n,
                                 n,          .accumulate = true};

        for (size_t p = 0; p < depth; p++) {
            for (size_t i = 0; i < rows.count; i++)
                negated[i * depth + p] = -above[p * n + i];
        }
        sgemm()->multiply(&shape, negated, above, matrix + rows.start * n + rows.start);
    }
}

static bool factorise_group(float *matrix, size_t n, Span rows)
{
    const size_t end = rows.start + rows.count;

    for (size_t i = rows.start; i < end; i++) {
        float *row = matrix + i * n;

        if (!(row[i] > 0))
            return false;
        const float scale = 1 / sqrtf(row[i]);
        FOR_SPANS_FROM(rows.start, n, put(row, at, get(row, at) * scale));
        for (size_t j = i + 1; j < end; j++) {
            float *below = matrix + j * n;
            const float factor = row[j];

            FOR_SPANS_FROM(rows.start, n, put(below, at, get(below, at) - factor * get(row, at)));
        }
        memset(row, 0, i * sizeof *row);
    }
    return true;
}

static bool factorise(float *matrix, size_t n)
{
    for (size_t band = 0; band < n; band += BAND) {
        const size_t end = min_size(band + BAND, n);

        eliminate(matrix, n, (Span){0, band}, (Span){band, end - band});
        for (size_t row = band; row < end; row += GROUP) {
            const Span group = {row, min_size(GROUP, end - row)};

            eliminate(matrix, n, (Span){band, row - band}, group);
            if (!factorise_group(matrix, n, group))
                return false;
        }
    }
    return true;
}

const Cholesky SIMD_TABLE(cholesky) = {factorise};
