#include "tensor/elementwise.h"
#include "base/sizes.h"
#include "support/bench.h"
#include "tensor/reference.h"

#include <string.h>

static void fill(pg_bench *b)
{
    size_t n = stream_length(b, 1);
    AUTO_FREE float *out = blank_floats(n);

    while (pg_timing(b))
        elementwise()->fill(out, n, 1.5F);
    if (pg_checking(b)) {
        AUTO_FREE float *expected = blank_floats(n);

        reference_fill(expected, n, 1.5F);
        expect_close(b, out, expected, n, 0);
    }
}
PG_BENCHMARK(fill, STREAM_AXIS);

static void fill_random(pg_bench *b)
{
    size_t n = stream_length(b, 1);
    AUTO_FREE float *out = blank_floats(n);

    while (pg_timing(b))
        elementwise()->fill_random(out, n, 7, -2, 3);
    if (pg_checking(b)) {
        AUTO_FREE float *expected = blank_floats(n);

        reference_fill_random(expected, n, 7, -2, 3);
        expect_close(b, out, expected, n, 1e-6);
    }
}
PG_BENCHMARK(fill_random, STREAM_AXIS);

static void binary(pg_bench *b, BinaryKernel *kernel, BinaryKernel *reference)
{
    size_t n = stream_length(b, 3);
    AUTO_FREE float *x = random_floats(n), *y = random_floats(n), *out = blank_floats(n);

    while (pg_timing(b))
        kernel(out, x, y, n);
    if (pg_checking(b)) {
        reference(x, x, y, n);
        expect_close(b, out, x, n, 0);
    }
}

static void add(pg_bench *b)
{
    binary(b, elementwise()->add, reference_add);
}
PG_BENCHMARK(add, STREAM_AXIS);

static void multiply(pg_bench *b)
{
    binary(b, elementwise()->multiply, reference_multiply);
}
PG_BENCHMARK(multiply, STREAM_AXIS);

/* A matrix with one of its rows, or one of its columns. */
static void with_broadcasting(pg_bench *b, BroadcastKernel *kernel, BinaryKernel *reference)
{
    const size_t length = stream_length(b, 2), columns = min_size(length, 512),
                 rows = length / columns;
    const bool by_row = strcmp(pg_axis_text(b, "with"), "row") == 0;
    AUTO_FREE float *x = random_floats(length), *y = random_floats(by_row ? columns : rows);
    AUTO_FREE float *out = blank_floats(length);
    const Tensor matrix = {x, {1, 1, rows, columns}}, result = {out, {1, 1, rows, columns}};
    const Tensor repeated = {y, {1, 1, by_row ? 1 : rows, by_row ? columns : 1}};

    while (pg_timing(b))
        kernel(&result, &matrix, &repeated);
    if (pg_checking(b)) {
        reference_broadcast(reference, &matrix, &matrix, &repeated);
        expect_close(b, out, x, rows * columns, 0);
    }
}

static void broadcast_add(pg_bench *b)
{
    with_broadcasting(b, broadcast()->add, reference_add);
}
PG_BENCHMARK(broadcast_add, STREAM_AXIS, PG_TEXT_AXIS("with", "row"));

static void broadcast_multiply(pg_bench *b)
{
    with_broadcasting(b, broadcast()->multiply, reference_multiply);
}
PG_BENCHMARK(broadcast_multiply, STREAM_AXIS, PG_TEXT_AXIS("with", "column"));
