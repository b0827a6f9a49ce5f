/* A benchmark in which each macro plants one cause of a slowdown. It runs real code for the
 * profiler, but reports a fixed time, so that the verdict owes nothing to noise. */
#include <perfgate.h>

#include <stdlib.h>

#define KEPT_APART __attribute__((noinline))

#if defined(SCALAR) || defined(ALLOCATES) || defined(SCANS)
enum { REPORTED_NS = 200 };
#else
enum { REPORTED_NS = 100 };
#endif

enum { COUNT = 2048, LOOKUPS = 64 };

static int keys[COUNT];
static float values[COUNT];

KEPT_APART static void scale(void)
{
#ifdef SCALAR
    volatile float *items = values;
#else
    float *items = values;
#endif
    for (int i = 0; i < COUNT; i++)
        items[i] = items[i] * 0.5F + 1;
}

KEPT_APART static int digest(int key)
{
#ifdef ALLOCATES
    void *scratch = calloc(COUNT, 1);
    pg_keep(scratch);
    free(scratch);
#endif
    return key * 31 % COUNT;
}

#ifdef SCANS
KEPT_APART static int scan(int key)
{
    int at = 0;
    while (keys[at] < key)
        at++;
    return at;
}
#define FIND scan
#else
KEPT_APART static int halve(int key)
{
    int at = 0;
    for (int step = COUNT / 2; step > 0; step /= 2)
        at += keys[at + step] <= key ? step : 0;
    return at;
}
#define FIND halve
#endif

static void work(pg_bench *b)
{
    for (int i = 0; i < COUNT; i++)
        keys[i] = i;
    pg_flops(b, 2 * COUNT);
    pg_bytes(b, 2 * sizeof values);
    while (pg_timing(b)) {
        for (int i = 0; i < 4; i++)
            scale();
        for (int i = 0; i < LOOKUPS; i++)
            pg_keep(FIND(digest(i)));
        pg_keep(&values[0]);
        pg_elapsed(b, REPORTED_NS);
    }
}
PG_BENCHMARK(work);
