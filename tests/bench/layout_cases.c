/* Small, branchy loops, whose speed depends on where they lie. -DPADDING=N puts N unused bytes
 * before them and 3N between them. */
#include <perfgate.h>

#include <stdlib.h>
#include <string.h>

#ifndef PADDING
#define PADDING 0
#endif

#define QUOTED(text) #text
#define UNUSED_CODE(name, bytes)                                                                   \
    __attribute__((used)) static void name(void)                                                   \
    {                                                                                              \
        __asm__ volatile(".fill " QUOTED(bytes) ", 1, 0x90");                                      \
    }

enum { COUNT = 256 };

UNUSED_CODE(before, PADDING)

__attribute__((noinline)) static int compare(const void *a, const void *b)
{
    return (*(const int *)a > *(const int *)b) - (*(const int *)a < *(const int *)b);
}

__attribute__((noinline)) static int insertion_sort(int *values)
{
    for (int i = 1; i < COUNT; i++) {
        int value = values[i];
        int at = i;
        for (; at > 0 && values[at - 1] > value; at--)
            values[at] = values[at - 1];
        values[at] = value;
    }
    return values[0];
}

UNUSED_CODE(between, 3 * PADDING)

__attribute__((noinline)) static int library_sort(int *values)
{
    qsort(values, COUNT, sizeof *values, compare);
    return values[0];
}

__attribute__((noinline)) static int collatz(int *values)
{
    int steps = 0;
    for (int i = 0; i < COUNT / 8; i++)
        for (long n = values[i] + 1; n != 1; steps++)
            n = n % 2 ? 3 * n + 1 : n / 2;
    return values[0] = steps;
}

__attribute__((noinline)) static int count_calls(int *values)
{
    int (*call)(const void *, const void *) = pg_opaque(&compare);
    int sum = 0;
    for (int i = 1; i < COUNT; i++)
        sum += call(&values[i - 1], &values[i]);
    return values[0] = sum;
}

static void loop(pg_bench *b)
{
    int (*const functions[])(int *) = {insertion_sort, library_sort, collatz, count_calls};
    int (*function)(int *) = functions[pg_axis(b, "n")];
    int input[COUNT];
    int values[COUNT];

    for (unsigned i = 0; i < COUNT; i++)
        input[i] = (int)((i * i * 2654435761U) >> 20);
    while (pg_timing(b))
        pg_keep(function(memcpy(values, input, sizeof values)));
}
PG_BENCHMARK(loop, PG_AXIS("n", 0, 1, 2, 3));
