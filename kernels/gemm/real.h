/* Vectors of GEMM_REAL, which is float or double. */
#pragma once

#include "base/simd.h"
#include "base/sizes.h"

typedef GEMM_REAL Real;
typedef Real Reals __attribute__((vector_size(SIMD_BYTES)));

#define REAL_LANES (sizeof(Reals) / sizeof(Real))
#define FLOATS_PER_REAL (LANES / REAL_LANES)
#define LINE_REALS (CACHE_LINE / sizeof(Real))

/* Keeps the compiler from holding multiples of a stride in registers that it does not have. */
#define PIN(pointer) __asm__ volatile("" : "+r"(pointer))

SIMD_INLINE Reals load_first_reals(const Real *from, size_t count)
{
    return (Reals)load_first(from, count * FLOATS_PER_REAL);
}

/* Left to choose the instruction, GCC moves the sums between registers and loses 7%. */
SIMD_INLINE void add_product(Reals *sum, Reals a, Reals b)
{
    Reals value = *sum;

#ifdef INTRINSIC
    if (FLOATS_PER_REAL == 1)
        __asm__ volatile("vfmadd231ps %2, %1, %0" : "+v"(value) : "v"(a), "v"(b));
    else
        __asm__ volatile("vfmadd231pd %2, %1, %0" : "+v"(value) : "v"(a), "v"(b));
#else
    value += a * b;
#endif
    *sum = value;
}
