/* Random numbers as a hash of their position, so that they are the same for every vector width.
 * They repeat after 2^32. */
#pragma once

#include "base/loops.h"

SIMD_INLINE Words mix(Words bits)
{
    bits = (bits ^ bits >> 16) * 0x85ebca6bU;
    bits = (bits ^ bits >> 13) * 0xc2b2ae35U;
    return bits;
}

#define RANDOM_RANGE 0x1p24F

/* Uniform below RANDOM_RANGE. */
SIMD_INLINE Ints random_integers(uint32_t seed, Span at)
{
    Words position = (Words)lane_numbers() + ((uint32_t)at.start + seed * 0x9e3779b9U);

    return (Ints)(mix(position) >> 8);
}
