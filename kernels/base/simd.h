/* Kernels are written with the compiler's vector operators on these types, and the flags of each
 * instantiation decide how wide they are. The functions here are what the operators lack. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(SIMD_AVX512)
#include <immintrin.h>
#define SIMD_TABLE(name) name##_avx512
#define SIMD_BYTES 64
#define INTRINSIC(name) _mm512_##name
#elif defined(SIMD_AVX2)
#include <immintrin.h>
#define SIMD_TABLE(name) name##_avx2
#define SIMD_BYTES 32
#define INTRINSIC(name) _mm256_##name
#else
#define SIMD_TABLE(name) name##_portable
/* The tests widen this, to run the logic of AVX-512 on any CPU. */
#ifndef SIMD_BYTES
#define SIMD_BYTES 16
#endif
#endif

#define SIMD_INLINE static inline __attribute__((always_inline))
#ifdef __clang__
#define UNROLLED _Pragma("clang loop unroll(full)")
#else
#define UNROLLED _Pragma("GCC unroll 32")
#endif
#define NOT_UNROLLED _Pragma("GCC unroll 1")

typedef float Floats __attribute__((vector_size(SIMD_BYTES)));
typedef int32_t Ints __attribute__((vector_size(SIMD_BYTES)));
typedef uint32_t Words __attribute__((vector_size(SIMD_BYTES)));

#define LANES (sizeof(Floats) / sizeof(float))

SIMD_INLINE Floats splat(float value)
{
    return value - (Floats){0};
}

SIMD_INLINE Ints lane_numbers(void)
{
    static const int32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    Ints lanes;

    memcpy(&lanes, numbers, sizeof lanes);
    return lanes;
}

typedef Floats UnalignedFloats __attribute__((aligned(1), may_alias));

SIMD_INLINE Floats load(const void *from)
{
    return *(const UnalignedFloats *)from;
}

SIMD_INLINE void store(void *to, Floats value)
{
    *(UnalignedFloats *)to = value;
}

/* The first `count` lanes, at most LANES. The others are zero, and their memory is not touched. */
SIMD_INLINE Floats load_first(const void *from, size_t count)
{
#if defined(SIMD_AVX512)
    return _mm512_maskz_loadu_ps((__mmask16)((1U << count) - 1), from);
#elif defined(SIMD_AVX2)
    return _mm256_maskload_ps(from, (__m256i)(lane_numbers() < (int32_t)count));
#else
    Floats value = {0};
    memcpy(&value, from, count * sizeof(float));
    return value;
#endif
}

SIMD_INLINE void store_first(void *to, Floats value, size_t count)
{
#if defined(SIMD_AVX512)
    _mm512_mask_storeu_ps(to, (__mmask16)((1U << count) - 1), value);
#elif defined(SIMD_AVX2)
    /* The masked store is microcoded on AMD, and slower than these pieces. */
    char *next = to;
    __m128 part = _mm256_castps256_ps128(value);

    if (count == LANES) {
        store(to, value);
        return;
    }
    if (count & 4) {
        memcpy(next, &part, 16);
        part = _mm256_extractf128_ps(value, 1);
        next += 16;
    }
    if (count & 2) {
        memcpy(next, &part, 8);
        part = _mm_movehl_ps(part, part);
        next += 8;
    }
    if (count & 1)
        memcpy(next, &part, 4);
#else
    memcpy(to, &value, count * sizeof(float));
#endif
}

/* `mask` comes from a comparison. */
SIMD_INLINE Floats choose(Ints mask, Floats if_set, Floats if_clear)
{
    return (Floats)((mask & (Ints)if_set) | (~mask & (Ints)if_clear));
}

/* Both give `b` where either is NaN. */
SIMD_INLINE Floats larger(Floats a, Floats b)
{
#ifdef INTRINSIC
    return INTRINSIC(max_ps)(a, b);
#else
    return choose(a > b, a, b);
#endif
}

SIMD_INLINE Floats smaller(Floats a, Floats b)
{
#ifdef INTRINSIC
    return INTRINSIC(min_ps)(a, b);
#else
    return choose(a < b, a, b);
#endif
}

SIMD_INLINE Floats square_root(Floats value)
{
#ifdef INTRINSIC
    return INTRINSIC(sqrt_ps)(value);
#else
    UNROLLED
    for (size_t lane = 0; lane < LANES; lane++)
        value[lane] = __builtin_sqrtf(value[lane]);
    return value;
#endif
}

SIMD_INLINE Floats magnitude(Floats value)
{
    return (Floats)((Words)value & 0x7fffffff);
}

SIMD_INLINE Floats to_floats(Ints value)
{
    return __builtin_convertvector(value, Floats);
}

/* ZIP(a, b, 0) interleaves the first halves of two vectors, and ZIP(a, b, LANES / 2) the others. */
#define ZIPPED_2(i) (i), (i) + LANES
#define ZIPPED_4(i) ZIPPED_2(i), ZIPPED_2((i) + 1)
#define ZIPPED_8(i) ZIPPED_4(i), ZIPPED_4((i) + 2)
#if SIMD_BYTES == 16
#define ZIPPED(i) ZIPPED_4(i)
#elif SIMD_BYTES == 32
#define ZIPPED(i) ZIPPED_8(i)
#else
#define ZIPPED(i) ZIPPED_8(i), ZIPPED_8((i) + 4)
#endif
#ifdef __clang__
#define ZIP(a, b, first) __builtin_shufflevector(a, b, ZIPPED(first))
#else
#define ZIP(a, b, first) __builtin_shuffle(a, b, (Words){ZIPPED(first)})
#endif

/* The halves of `a` added, in the even lanes, and those of `b` in the odd ones. */
SIMD_INLINE Floats fold(Floats a, Floats b)
{
    return ZIP(a, b, 0) + ZIP(a, b, LANES / 2);
}

SIMD_INLINE float sum_lanes(Floats value)
{
    UNROLLED
    for (size_t left = LANES; left > 1; left /= 2)
        value = fold(value, value);
    return value[0];
}

SIMD_INLINE bool any_set(Ints mask)
{
#if defined(SIMD_AVX512)
    return _mm512_test_epi32_mask((__m512i)mask, (__m512i)mask) != 0;
#elif defined(SIMD_AVX2)
    return !_mm256_testz_si256((__m256i)mask, (__m256i)mask);
#else
    int32_t bits = 0;

    UNROLLED
    for (size_t lane = 0; lane < LANES; lane++)
        bits |= mask[lane];
    return bits != 0;
#endif
}

/* A store that bypasses the caches. `to` is aligned, and end_streaming() follows the last one. */
SIMD_INLINE void stream(float *to, Floats value)
{
#ifdef INTRINSIC
    INTRINSIC(stream_ps)(to, value);
#else
    store(to, value);
#endif
}

SIMD_INLINE void end_streaming(void)
{
#ifdef INTRINSIC
    _mm_sfence();
#endif
}
