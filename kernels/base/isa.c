#include "base/isa.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

Isa isa_in_use;

bool isa_supported(Isa isa)
{
#ifdef __x86_64__
    __builtin_cpu_init();
    /* Every CPU with these two also has F16C, which not every compiler can ask for. */
    if (isa == ISA_AVX2)
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    if (isa == ISA_AVX512)
        return __builtin_cpu_supports("avx512f");
#endif
    return isa == ISA_PORTABLE;
}

__attribute__((constructor)) static void choose_isa(void)
{
    static const char *const names[ISA_COUNT] = {"portable", "avx2", "avx512"};
    const char *wanted = getenv("KERNELS_ISA");

    for (int isa = ISA_COUNT - 1; isa >= 0; isa--) {
        if (isa_supported((Isa)isa) && (!wanted || !*wanted || strcmp(wanted, names[isa]) == 0)) {
            isa_in_use = (Isa)isa;
            return;
        }
    }
    fprintf(stderr, "KERNELS_ISA=%s: name one of portable, avx2 and avx512 that this CPU has\n",
            wanted);
    exit(2);
}
