#include "base/sizes.h"
#include "network/reference.h"
#include "support/bench.h"

static void activate(pg_bench *b, Activation *kernel, Activation *reference, size_t longest_row)
{
    const size_t n = stream_length(b, 2), length = min_size(n, longest_row);
    AUTO_FREE float *x = random_between(n, -8, 8), *out = blank_floats(n);

    while (pg_timing(b)) {
        for (size_t row = 0; row < n; row += length)
            kernel(out + row, x + row, min_size(length, n - row));
    }
    if (pg_checking(b)) {
        for (size_t row = 0; row < n; row += length)
            reference(x + row, x + row, min_size(length, n - row));
        expect_close(b, out, x, n, 1e-6);
    }
}

static void relu(pg_bench *b)
{
    activate(b, activations()->relu, reference_relu, SIZE_MAX);
}
PG_BENCHMARK(relu, STREAM_AXIS);

static void sigmoid(pg_bench *b)
{
    activate(b, activations()->sigmoid, reference_sigmoid, SIZE_MAX);
}
PG_BENCHMARK(sigmoid, STREAM_AXIS);

static void hyperbolic_tangent(pg_bench *b)
{
    activate(b, activations()->tanh, reference_tanh, SIZE_MAX);
}
PG_NAMED_BENCHMARK("tanh", hyperbolic_tangent, STREAM_AXIS);

static void softmax(pg_bench *b)
{
    activate(b, activations()->softmax, reference_softmax, 1024);
}
PG_BENCHMARK(softmax, STREAM_AXIS);

static void drop_a_tenth(float *out, const float *x, size_t n)
{
    activations()->dropout(out, x, n, 0.1F, 1);
}

static void reference_drop_a_tenth(float *out, const float *x, size_t n)
{
    reference_dropout(out, x, n, 0.1F, 1);
}

static void dropout(pg_bench *b)
{
    activate(b, drop_a_tenth, reference_drop_a_tenth, SIZE_MAX);
}
PG_BENCHMARK(dropout, STREAM_AXIS);
