#include "support/bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const *stream_lengths_or(const char *const *defaults)
{
    static const char *given[2];
    char *end;

    given[0] = getenv("STREAM_LENGTH");
    if (!given[0] || !*given[0])
        return defaults;
    long long length = strtoll(given[0], &end, 10);
    if (*end || length < 1 || length > INT32_MAX) {
        fprintf(stderr, "STREAM_LENGTH=%s: expected a number from 1 to %d\n", given[0], INT32_MAX);
        exit(2);
    }
    return given;
}

const char *const *stream_lengths(void)
{
    static const char *const defaults[] = {"2048", "32768", NULL};

    return stream_lengths_or(defaults);
}

size_t stream_length(pg_bench *b, size_t passes)
{
    size_t n = strtoul(pg_axis_text(b, "n"), NULL, 10);

    pg_bytes(b, (double)(passes * n * sizeof(float)));
    return n;
}

size_t size_axis(pg_bench *b, const char *name)
{
    return (size_t)pg_axis(b, name);
}

void expect_close(pg_bench *b, const float *actual, const float *expected, size_t n,
                  double tolerance)
{
    size_t at = first_mismatch(actual, expected, n, tolerance);

    if (at < n)
        pg_fail(b, "element %zu is %.9g, but the reference gives %.9g", at, actual[at],
                expected[at]);
}

void expect_number(pg_bench *b, float actual, float expected)
{
    expect_close(b, &actual, &expected, 1, 1e-5);
}

void restore_copy(void *restore)
{
    const Restore *copy = restore;

    memcpy(copy->working, copy->original, copy->bytes);
}
