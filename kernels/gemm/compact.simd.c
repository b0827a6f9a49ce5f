#include "gemm/compact.h"

#include "base/memory.h"
#include "base/widen.h"

/* The blocks of A and B that are widened at a time. */
#define BLOCK_ROWS ((size_t)480)
#define BLOCK_DEPTH ((size_t)256)
#define BLOCK_WIDTH ((size_t)512)
_Static_assert((BLOCK_ROWS + BLOCK_WIDTH) * BLOCK_DEPTH * sizeof(float) <= SCRATCH_BYTES, "fits");

/* Up to here it is cheaper to widen the weights in registers, again for every row of A. */
enum { FUSED_ROWS = 2, FUSED_VECTORS = 4 };

typedef enum { FP32, FP16, BF16, Q8, Q4 } Format;

typedef struct {
    Format format;
    const void *values;
    const float *scales;
    size_t ld;
} Matrix;

SIMD_INLINE Floats unscaled(Format format, const Matrix *matrix, size_t row, Span at)
{
    const int8_t *values = matrix->values;

    if (format == Q8)
        return to_floats(get_bytes(values + row * matrix->ld, at));
    Ints pair = get_bytes(values + row / 2 * matrix->ld, at);
    return to_floats(row % 2 ? pair >> 4 : (Ints)((Words)pair << 28) >> 28);
}

static void widen_row(const Matrix *whole, size_t row, size_t column, size_t width, float *out)
{
    if (whole->format == FP16 || whole->format == BF16) {
        const uint16_t *halves = (const uint16_t *)whole->values + row * whole->ld + column;

        if (whole->format == FP16)
            FOR_SPANS(width, put(out, at, from_fp16(get_halves(halves, at))));
        else
            FOR_SPANS(width, put(out, at, from_bf16(get_halves(halves, at))));
        return;
    }
    const Matrix part = {.values = (const int8_t *)whole->values + column, .ld = whole->ld};
    const float *scales = whole->scales + row / QUANTISED_BLOCK * whole->ld + column;

    if (whole->format == Q8)
        FOR_SPANS(width, put(out, at, unscaled(Q8, &part, row, at) * get(scales, at)));
    else
        FOR_SPANS(width, put(out, at, unscaled(Q4, &part, row, at) * get(scales, at)));
}

static void widen(const Matrix *matrix, Span rows, Span columns, float *out)
{
    for (size_t row = 0; row < rows.count; row++)
        widen_row(matrix, rows.start + row, columns.start, columns.count,
                  out + row * columns.count);
}

static void multiply_block(const GemmShape *shape, const Matrix *a, const float *b, Span depth,
                           size_t width, float *c)
{
    GemmShape part = {shape->m,
                      width,
                      depth.count,
                      a->ld,
                      width,
                      shape->ldc,
                      shape->accumulate || depth.start > 0};
    float *wide_a = (float *)scratch(SCRATCH_OPERANDS) + BLOCK_DEPTH * BLOCK_WIDTH;

    if (a->format == FP32) {
        sgemm()->multiply(&part, (const float *)a->values + depth.start, b, c);
        return;
    }
    part.lda = depth.count;
    for (size_t row = 0; row < shape->m; row += BLOCK_ROWS) {
        part.m = min_size(BLOCK_ROWS, shape->m - row);
        widen(a, (Span){row, part.m}, depth, wide_a);
        sgemm()->multiply(&part, wide_a, b, c + row * shape->ldc);
    }
}

static void multiply_widened(const GemmShape *shape, Matrix a, Matrix b, float *c)
{
    float *wide_b = scratch(SCRATCH_OPERANDS);

    /* A product without depth still has to clear C. */
    for (size_t row = 0; row < max_size(shape->k, 1); row += BLOCK_DEPTH) {
        for (size_t column = 0; column < shape->n; column += BLOCK_WIDTH) {
            Span depth = {row, min_size(BLOCK_DEPTH, shape->k - row)};
            Span columns = {column, min_size(BLOCK_WIDTH, shape->n - column)};

            widen(&b, depth, columns, wide_b);
            multiply_block(shape, &a, wide_b, depth, columns.count, c + column);
        }
    }
}

/* One block of weights, `vectors` spans like `at` wide. Its scales are applied once, to the sums.
 */
SIMD_INLINE void add_scaled_sums(Format format, const Matrix *b, const float *a, size_t depth,
                                 size_t vectors, Span at, float *c)
{
    Floats even[FUSED_VECTORS] = {0}, odd[FUSED_VECTORS] = {0};

    for (size_t pair = 0; pair < depth / 2; pair++) {
        UNROLLED
        for (size_t v = 0; v < vectors; v++) {
            Span part = {at.start + v * LANES, at.count};

            even[v] += a[2 * pair] * unscaled(format, b, 2 * pair, part);
            odd[v] += a[2 * pair + 1] * unscaled(format, b, 2 * pair + 1, part);
        }
    }
    UNROLLED
    for (size_t v = 0; v < vectors; v++, at.start += LANES) {
        if (depth % 2)
            even[v] += a[depth - 1] * unscaled(format, b, depth - 1, at);
        put(c, at, get(c, at) + (even[v] + odd[v]) * get(b->scales, at));
    }
}

SIMD_INLINE void multiply_row(Format format, const GemmShape *shape, const float *a,
                              QuantisedWeights b, float *c)
{
    if (!shape->accumulate)
        memset(c, 0, shape->n * sizeof *c);
    for (size_t row = 0; row < shape->k; row += QUANTISED_BLOCK) {
        const Matrix block = {format, b.values + (format == Q4 ? row / 2 : row) * shape->ldb,
                              b.scales + row / QUANTISED_BLOCK * shape->ldb, shape->ldb};
        size_t depth = min_size(QUANTISED_BLOCK, shape->k - row), column = 0;

        for (; column + FUSED_VECTORS * LANES <= shape->n; column += FUSED_VECTORS * LANES)
            add_scaled_sums(format, &block, a + row, depth, FUSED_VECTORS, (Span){column, LANES},
                            c);
        FOR_SPANS_FROM(column, shape->n, add_scaled_sums(format, &block, a + row, depth, 1, at, c));
    }
}

SIMD_INLINE void multiply_quantised(Format format, const GemmShape *shape, const float *a,
                                    QuantisedWeights b, float *c)
{
    if (shape->m > FUSED_ROWS) {
        multiply_widened(shape, (Matrix){FP32, a, NULL, shape->lda},
                         (Matrix){format, b.values, b.scales, shape->ldb}, c);
        return;
    }
    for (size_t row = 0; row < shape->m; row++)
        multiply_row(format, shape, a + row * shape->lda, b, c + row * shape->ldc);
}

static void fp16(const GemmShape *shape, const uint16_t *a, const uint16_t *b, float *c)
{
    multiply_widened(shape, (Matrix){FP16, a, NULL, shape->lda},
                     (Matrix){FP16, b, NULL, shape->ldb}, c);
}

static void bf16(const GemmShape *shape, const uint16_t *a, const uint16_t *b, float *c)
{
    multiply_widened(shape, (Matrix){BF16, a, NULL, shape->lda},
                     (Matrix){BF16, b, NULL, shape->ldb}, c);
}

static void q8(const GemmShape *shape, const float *a, QuantisedWeights b, float *c)
{
    multiply_quantised(Q8, shape, a, b, c);
}

static void q4(const GemmShape *shape, const float *a, QuantisedWeights b, float *c)
{
    multiply_quantised(Q4, shape, a, b, c);
}

const CompactGemm SIMD_TABLE(compact_gemm) = {fp16, bf16, q8, q4};
