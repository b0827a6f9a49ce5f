/* Run-time choice of the instruction set.
 *
 * A file named *.simd.c is compiled once for each instruction set and exports one table of
 * functions, SIMD_TABLE(name). Its header says ISA_DISPATCH(Type, name), which defines name() to
 * return the table for this CPU. */
#pragma once

#include <stdbool.h>

typedef enum { ISA_PORTABLE, ISA_AVX2, ISA_AVX512, ISA_COUNT } Isa;

/* Starts as the widest that the CPU has, or the one that KERNELS_ISA names. */
extern Isa isa_in_use;

bool isa_supported(Isa isa);

#ifdef __x86_64__
#define ISA_DISPATCH(Type, name)                                                                   \
    extern const Type name##_portable, name##_avx2, name##_avx512;                                 \
    static inline const Type *name(void)                                                           \
    {                                                                                              \
        static const Type *const tables[] = {&name##_portable, &name##_avx2, &name##_avx512};      \
        return tables[isa_in_use];                                                                 \
    }                                                                                              \
    _Static_assert(1, "takes the semicolon")
#else
#define ISA_DISPATCH(Type, name)                                                                   \
    extern const Type name##_portable;                                                             \
    static inline const Type *name(void)                                                           \
    {                                                                                              \
        return &name##_portable;                                                                   \
    }                                                                                              \
    _Static_assert(1, "takes the semicolon")
#endif
