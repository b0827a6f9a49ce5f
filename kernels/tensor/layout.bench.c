#include "tensor/layout.h"
#include "base/sizes.h"
#include "support/bench.h"
#include "tensor/reference.h"

static void transpose(pg_bench *b)
{
    const size_t n = stream_length(b, 2);
    size_t rows = 1;

    while (rows * rows < n && n % (2 * rows) == 0)
        rows *= 2;
    AUTO_FREE float *in = random_floats(n), *out = blank_floats(n);

    while (pg_timing(b))
        layout()->transpose(out, in, rows, n / rows);
    if (pg_checking(b)) {
        AUTO_FREE float *expected = blank_floats(n);

        reference_transpose(expected, in, rows, n / rows);
        expect_close(b, out, expected, n, 0);
    }
}
PG_BENCHMARK(transpose, STREAM_AXIS);

static void copy_by_index(pg_bench *b, IndexedCopy *kernel, IndexedCopy *reference)
{
    const size_t n = stream_length(b, 2), width = min_size(size_axis(b, "width"), n),
                 count = n / width;
    AUTO_FREE float *from = random_floats(n), *to = random_floats(n);
    AUTO_FREE float *expected = pg_checking(b) ? copy_of(to, n) : NULL;
    AUTO_FREE uint32_t *indices = random_indices(count, count);

    while (pg_timing(b))
        kernel(to, from, indices, count, width);
    if (expected) {
        reference(expected, from, indices, count, width);
        expect_close(b, to, expected, n, 0);
    }
}

static void gather(pg_bench *b)
{
    copy_by_index(b, layout()->gather, reference_gather);
}
PG_BENCHMARK(gather, STREAM_AXIS, PG_AXIS("width", 1, 256));

static void scatter(pg_bench *b)
{
    copy_by_index(b, layout()->scatter, reference_scatter);
}
PG_BENCHMARK(scatter, STREAM_AXIS, PG_AXIS("width", 1, 256));
