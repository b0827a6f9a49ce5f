/* Elementary functions of vectors, to within a few units in the last place. */
#pragma once

#include "base/simd.h"

/* e^x as scale * (1 + rest), which serves e^x - 1 too. */
typedef struct {
    Floats scale, rest;
} Exponential;

/* For x <= 0. It is 0 from about -87.7 down, and keeps a NaN. */
SIMD_INLINE Exponential exponential(Floats x)
{
    /* Adding this rounds to an integer, and leaves the biased exponent in the lowest bits. */
    const float rounder = 0x1.8p23F + 127;

    x = larger(splat(-88), x);
    Floats rounded = x * 1.44269504F + rounder, halvings = rounded - rounder;
    /* ln 2 in two parts, the first of which multiplies exactly. */
    Floats r = x - halvings * 0.693359375F + halvings * 2.12194440e-4F, r2 = r * r;
    Floats low = 1 / 2.0F + r * (1 / 6.0F), high = 1 / 24.0F + r * (1 / 120.0F) + r2 * (1 / 720.0F);

    return (Exponential){(Floats)((Words)rounded << 23), r + r2 * (low + r2 * high)};
}

SIMD_INLINE Floats exp_of_negative(Floats x)
{
    Exponential e = exponential(x);

    return e.scale + e.scale * e.rest;
}

SIMD_INLINE Floats expm1_of_negative(Floats x)
{
    Exponential e = exponential(x);

    return (e.scale - 1) + e.scale * e.rest;
}

/* ln(1 + x) for x from 0 to 1, by the series of 2 artanh(x / (2 + x)). */
SIMD_INLINE Floats log1p_of_fraction(Floats x)
{
    Floats s = x / (2 + x), s2 = s * s, s4 = s2 * s2;
    Floats high = 2 / 9.0F + s2 * (2 / 11.0F) + s4 * (2 / 13.0F);

    return s * (2 + s2 * (2 / 3.0F) + s4 * (2 / 5.0F + s2 * (2 / 7.0F) + s4 * high));
}
