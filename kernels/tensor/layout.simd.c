#include "tensor/layout.h"

#include "base/loops.h"

/* A square of whole cache lines, so that each is used up while it is in L1. */
#define SQUARE (CACHE_LINE / sizeof(float))

/* Rows of the input that are read side by side. */
#define BAND (4 * SQUARE)

/* Each round moves one bit of an element's row number into its lane number. */
SIMD_INLINE void transpose_vectors(float *out, size_t out_ld, const float *in, size_t in_ld)
{
    Floats rows[LANES], zipped[LANES];

    UNROLLED
    for (size_t i = 0; i < LANES; i++)
        rows[i] = load(in + i * in_ld);
    UNROLLED
    for (size_t left = LANES; left > 1; left /= 2) {
        UNROLLED
        for (size_t i = 0; i < LANES / 2; i++) {
            zipped[2 * i] = ZIP(rows[i], rows[i + LANES / 2], 0);
            zipped[2 * i + 1] = ZIP(rows[i], rows[i + LANES / 2], LANES / 2);
        }
        UNROLLED
        for (size_t i = 0; i < LANES; i++)
            rows[i] = zipped[i];
    }
    UNROLLED
    for (size_t i = 0; i < LANES; i++)
        store(out + i * out_ld, rows[i]);
}

static void transpose_block(float *out, size_t out_ld, const float *in, size_t in_ld, size_t rows,
                            size_t columns)
{
    const size_t whole_rows = rows / LANES * LANES, whole_columns = columns / LANES * LANES;

    for (size_t j = 0; j < whole_columns; j += LANES) {
        for (size_t i = 0; i < whole_rows; i += LANES)
            transpose_vectors(out + j * out_ld + i, out_ld, in + i * in_ld + j, in_ld);
    }
    for (size_t j = whole_rows == rows ? whole_columns : 0; j < columns; j++) {
        for (size_t i = j < whole_columns ? whole_rows : 0; i < rows; i++)
            out[j * out_ld + i] = in[i * in_ld + j];
    }
}

/* Streaming stores pay only if they fill a line at once, so the block is put together first. */
static void stream_block(float *out, size_t out_ld, const float *in, size_t in_ld)
{
    _Alignas(CACHE_LINE) float block[SQUARE * BAND];

    transpose_block(block, BAND, in, in_ld, BAND, SQUARE);
    for (size_t j = 0; j < SQUARE; j++) {
        UNROLLED
        for (size_t i = 0; i < BAND; i += LANES)
            stream(out + j * out_ld + i, load(block + j * BAND + i));
    }
}

static void transpose(float *out, const float *in, size_t rows, size_t columns)
{
    const bool streamed = rows * columns >= STREAMING_LENGTH && rows % SQUARE == 0 &&
                          (uintptr_t)out % CACHE_LINE == 0;

    for (size_t i = 0; i < rows; i += BAND) {
        size_t height = min_size(BAND, rows - i), j = 0;

        for (; streamed && height == BAND && j + SQUARE <= columns; j += SQUARE)
            stream_block(out + j * rows + i, rows, in + i * columns + j, columns);
        transpose_block(out + j * rows + i, rows, in + i * columns + j, columns, height,
                        columns - j);
    }
    end_output(rows * columns);
}

enum { ROWS_AHEAD = 4 };

/* Single elements move by scalar code: the gather instructions are slower on most CPUs. */
static void gather(float *to, const float *from, const uint32_t *indices, size_t count,
                   size_t width)
{
    if (width == 1) {
        for (size_t i = 0; i < count; i++)
            to[i] = from[indices[i]];
        return;
    }
    /* No prefetcher can guess where the next row starts. */
    const bool cold = count * width >= STREAMING_LENGTH;
    for (size_t i = 0; i < count; i++, to += width) {
        const float *row = from + indices[i] * width;
        const float *later = from + indices[min_size(i + ROWS_AHEAD, count - 1)] * width;

        for (size_t line = 0; cold && line < min_size(width, 256); line += SQUARE)
            __builtin_prefetch(later + line);
        MAP_PART(to, width, count * width, get(row, at));
    }
    end_output(count * width);
}

static void scatter(float *to, const float *from, const uint32_t *indices, size_t count,
                    size_t width)
{
    if (width == 1) {
        for (size_t i = 0; i < count; i++)
            to[indices[i]] = from[i];
        return;
    }
    for (size_t i = 0; i < count; i++, from += width) {
        float *row = to + indices[i] * width;

        MAP_PART(row, width, count * width, get(from, at));
    }
    end_output(count * width);
}

const Layout SIMD_TABLE(layout) = {transpose, gather, scatter};
