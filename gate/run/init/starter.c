/* A first benchmark. Put a call to your own code in place of sum_of(), and add its sources or its
 * library to `build` in perfgate.yml. */
#include <perfgate.h>

#include <stdlib.h>

static unsigned sum_of(const unsigned *values, size_t count)
{
    unsigned total = 0;

    for (size_t i = 0; i < count; i++)
        total += values[i];
    return total;
}

static void sum(pg_bench *b)
{
    size_t n = (size_t)pg_axis(b, "n");
    unsigned *values = malloc(n * sizeof *values);

    for (size_t i = 0; i < n; i++)
        values[i] = (unsigned)i;

    pg_items(b, (double)n);
    while (pg_timing(b)) /* only this loop is timed */
        pg_keep(sum_of(pg_opaque(values), n));
    free(values);
}
PG_BENCHMARK(sum, PG_AXIS("n", 1024, 65536));
