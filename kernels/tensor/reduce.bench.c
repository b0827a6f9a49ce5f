#include "tensor/reduce.h"
#include "support/bench.h"
#include "tensor/reference.h"

static void reduce(pg_bench *b, Reduction *kernel, Reduction *reference)
{
    size_t n = stream_length(b, 1);
    AUTO_FREE float *x = random_between(n, -1, 3);

    while (pg_timing(b))
        pg_keep(kernel(x, n));
    if (pg_checking(b))
        expect_number(b, kernel(x, n), reference(x, n));
}

static void sum(pg_bench *b)
{
    reduce(b, reductions()->sum, reference_sum);
}
PG_BENCHMARK(sum, STREAM_AXIS);

static void mean(pg_bench *b)
{
    reduce(b, reductions()->mean, reference_mean);
}
PG_BENCHMARK(mean, STREAM_AXIS);

static void min(pg_bench *b)
{
    reduce(b, reductions()->min, reference_min);
}
PG_BENCHMARK(min, STREAM_AXIS);

static void max(pg_bench *b)
{
    reduce(b, reductions()->max, reference_max);
}
PG_BENCHMARK(max, STREAM_AXIS);

static void norm(pg_bench *b)
{
    reduce(b, reductions()->norm, reference_norm);
}
PG_BENCHMARK(norm, STREAM_AXIS);
