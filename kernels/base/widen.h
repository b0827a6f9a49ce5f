/* Loads of 8- and 16-bit elements into 32-bit lanes. */
#pragma once

#include "base/loops.h"

typedef int8_t Bytes __attribute__((vector_size(SIMD_BYTES / 4)));
typedef uint16_t Halves __attribute__((vector_size(SIMD_BYTES / 2)));

/* With their sign. */
SIMD_INLINE Ints get_bytes(const void *array, Span at)
{
#ifdef INTRINSIC
    __m128i bytes = {0};
#else
    Bytes bytes = {0};
#endif
    const char *from = (const char *)array + at.start;

#ifdef SIMD_AVX2
    if (at.count == LANES)
        bytes = _mm_loadl_epi64((const void *)from);
    else
#endif
        memcpy(&bytes, from, at.count);
#ifdef INTRINSIC
    return (Ints)INTRINSIC(cvtepi8_epi32)(bytes);
#else
    return __builtin_convertvector(bytes, Ints);
#endif
}

SIMD_INLINE Halves get_halves(const uint16_t *array, Span at)
{
    Halves halves = {0};

    memcpy(&halves, array + at.start, at.count * sizeof *array);
    return halves;
}

SIMD_INLINE Floats from_bf16(Halves halves)
{
#if defined(SIMD_AVX512)
    return (Floats)((Words)_mm512_cvtepu16_epi32((__m256i)halves) << 16);
#elif defined(SIMD_AVX2)
    return (Floats)((Words)_mm256_cvtepu16_epi32((__m128i)halves) << 16);
#else
    return (Floats)(__builtin_convertvector(halves, Words) << 16);
#endif
}

SIMD_INLINE Floats from_fp16(Halves halves)
{
#if defined(SIMD_AVX512)
    return _mm512_cvtph_ps((__m256i)halves);
#elif defined(SIMD_AVX2)
    return _mm256_cvtph_ps((__m128i)halves);
#else
    /* The product corrects the exponent's bias, and normalises a subnormal number. */
    Words bits = __builtin_convertvector(halves, Words);
    Floats size = (Floats)((bits & 0x7fff) << 13) * 0x1p112F;
    Words not_finite = (Words)(size >= 0x1p16F) & 0x7f800000;

    return (Floats)((Words)size | not_finite | (bits & 0x8000) << 16);
#endif
}
