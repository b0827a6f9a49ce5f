#include "support/data.h"

#include "base/sequence.h"
#include "tensor/elementwise.h"

#include <math.h>
#include <string.h>

float *random_between(size_t n, float low, float high)
{
    static uint32_t seed;
    float *values = allocate(n, sizeof *values);

    elementwise()->fill_random(values, n, ++seed, low, high);
    return values;
}

float *random_floats(size_t n)
{
    return random_between(n, -1, 1);
}

uint32_t *random_indices(size_t n, size_t bound)
{
    static uint64_t state = 1;
    uint32_t *indices = allocate(n, sizeof *indices);

    for (size_t i = 0; i < n; i++)
        indices[i] = random_below(&state, bound);
    return indices;
}

void *random_bytes(size_t n)
{
    static uint64_t state = 2;
    char *bytes = allocate(n, 1);
    size_t filled = 0;
    uint64_t word = next_random(&state);

    for (; filled + sizeof word <= n; filled += sizeof word) {
        memcpy(bytes + filled, &word, sizeof word);
        word = next_random(&state);
    }
    memcpy(bytes + filled, &word, n - filled);
    return bytes;
}

double *random_doubles(size_t n)
{
    static uint64_t state = 3;
    double *values = allocate(n, sizeof *values);

    for (size_t i = 0; i < n; i++)
        values[i] = (double)(int64_t)next_random(&state) * 0x1p-63;
    return values;
}

uint16_t *random_halves(size_t n, int fraction_bits)
{
    const int bias = (1 << (14 - fraction_bits)) - 1;
    const int random_bits = 0x8000 | ((2 << fraction_bits) - 1);
    uint16_t *values = random_bytes(n * sizeof *values);

    for (size_t i = 0; i < n; i++)
        values[i] = (uint16_t)((values[i] & random_bits) | (bias - 3) << fraction_bits);
    return values;
}

float *random_positive_definite(size_t n)
{
    float *matrix = random_floats(n * n);

    for (size_t i = 0; i < n; i++)
        matrix[i * n + i] = (float)n;
    return matrix;
}

float *blank_floats(size_t n)
{
    float *values = allocate(n, sizeof *values);

    elementwise()->fill(values, n, NAN);
    return values;
}

float *copy_of(const float *values, size_t n)
{
    return memcpy(allocate(n, sizeof *values), values, n * sizeof *values);
}

size_t first_mismatch(const float *actual, const float *expected, size_t n, double tolerance)
{
    for (size_t i = 0; i < n; i++) {
        double error = fabs((double)actual[i] - expected[i]);

        if (actual[i] != expected[i] && !(error / (1 + fabsf(expected[i])) <= tolerance))
            return i;
    }
    return n;
}
