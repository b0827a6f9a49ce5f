#include "tensor/elementwise.h"

#include "base/random.h"

static void fill(float *out, size_t n, float value)
{
    MAP(out, n, splat(value));
}

static void fill_random(float *out, size_t n, uint32_t seed, float low, float high)
{
    const float step = (high - low) / RANDOM_RANGE;

    MAP(out, n, low + step * to_floats(random_integers(seed, at)));
}

static void add(float *out, const float *a, const float *b, size_t n)
{
    MAP(out, n, get(a, at) + get(b, at));
}

static void multiply(float *out, const float *a, const float *b, size_t n)
{
    MAP(out, n, get(a, at) * get(b, at));
}

const Elementwise SIMD_TABLE(elementwise) = {fill, fill_random, add, multiply};
