#include "network/activation.h"

#include "base/random.h"
#include "network/functions.h"
#include "tensor/reduce.h"

#include <math.h>

static void relu(float *out, const float *x, size_t n)
{
    MAP(out, n, larger(splat(0), get(x, at)));
}

SIMD_INLINE Floats sigmoid_of(Floats x)
{
    Floats e = exp_of_negative(-magnitude(x));

    return choose(x < 0, e, splat(1)) / (1 + e);
}

static void sigmoid(float *out, const float *x, size_t n)
{
    MAP(out, n, sigmoid_of(get(x, at)));
}

SIMD_INLINE Floats tanh_of(Floats x)
{
    Floats e = expm1_of_negative(-2 * magnitude(x));

    return (Floats)((Words)magnitude(e / (e + 2)) | ((Words)x & 0x80000000));
}

static void hyperbolic_tangent(float *out, const float *x, size_t n)
{
    MAP(out, n, tanh_of(get(x, at)));
}

SIMD_INLINE Floats put_exponential(float *out, Span at, Floats x)
{
    Floats e = exp_of_negative(x);

    put(out, at, e);
    return e;
}

static void softmax(float *out, const float *x, size_t n)
{
    const float most = reductions()->max(x, n);
    double total = 0;

    SUM_SPANS(total, n, put_exponential(out, at, get_looking_ahead(x, n, at) - most));
    const float scale = (float)(1 / total);
    FOR_SPANS(n, put(out, at, get_looking_ahead(out, n, at) * scale));
}

static void dropout(float *out, const float *x, size_t n, float rate, uint32_t seed)
{
    const float scale = 1 / (1 - rate);
    const int32_t dropped = (int32_t)ceilf(rate * RANDOM_RANGE);

    MAP(out, n, get(x, at) * choose(random_integers(seed, at) < dropped, splat(0), splat(scale)));
}

const Activations SIMD_TABLE(activations) = {relu, sigmoid, hyperbolic_tangent, softmax, dropout};
