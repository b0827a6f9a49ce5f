#include "tensor/reduce.h"

#include "base/loops.h"

#include <math.h>

static double wide_sum(const float *x, size_t n)
{
    double total = 0;

    SUM_SPANS(total, n, get(x, at));
    return total;
}

static float sum(const float *x, size_t n)
{
    return (float)wide_sum(x, n);
}

static float mean(const float *x, size_t n)
{
    return (float)(wide_sum(x, n) / (double)n);
}

/* The instructions for extremes drop a NaN, so those are looked for on the side. */
typedef struct {
    Floats best;
    Ints unordered;
} Extreme;

SIMD_INLINE void consider(Extreme *so_far, Floats values, bool largest)
{
    so_far->best = largest ? larger(so_far->best, values) : smaller(so_far->best, values);
    so_far->unordered |= so_far->best != so_far->best; // NOLINT(misc-redundant-expression): NaN
}

SIMD_INLINE float extreme(const float *x, size_t n, bool largest)
{
    const Floats worst = splat(largest ? -INFINITY : INFINITY);
    Extreme parts[STREAMS] = {{.best = worst}, {.best = worst}, {.best = worst}, {.best = worst}};
    const size_t length = stream_part(n);

    for (size_t next = 0; next < length; next += LANES) {
        FOR_STREAMS(next, length, consider(&parts[part], get(x, at), largest))
    }
    Extreme all = parts[0];
    FOR_SPANS_FROM(STREAMS * length, n, consider(&all, padded(get(x, at), at, worst), largest));
    UNROLLED
    for (size_t part = 1; part < STREAMS; part++) {
        consider(&all, parts[part].best, largest);
        all.unordered |= parts[part].unordered;
    }
    UNROLLED
    for (size_t left = LANES; left > 1; left /= 2) {
        Floats other = ZIP(all.best, all.best, LANES / 2);

        all.best = ZIP(all.best, all.best, 0);
        consider(&all, other, largest);
    }
    return any_set(all.unordered) ? NAN : all.best[0];
}

static float min(const float *x, size_t n)
{
    return extreme(x, n, false);
}

static float max(const float *x, size_t n)
{
    return extreme(x, n, true);
}

static float norm(const float *x, size_t n)
{
    double squares = 0;

    SUM_SPANS(squares, n, get(x, at) * get(x, at));
    if (squares < 1e-24 || isinf(squares)) {
        /* The squares may have left the range of a float. */
        squares = 0;
        for (size_t i = 0; i < n; i++)
            squares += (double)x[i] * x[i];
    }
    return (float)sqrt(squares);
}

const Reductions SIMD_TABLE(reductions) = {sum, mean, min, max, norm};
