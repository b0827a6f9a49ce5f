#pragma once

#include "base/isa.h"

#include <stddef.h>

/* One NaN makes the result NaN. Of no elements, the mean is NaN and the extremes are infinite. */
typedef float Reduction(const float *x, size_t n);

typedef struct {
    Reduction *sum, *mean, *min, *max, *norm;
} Reductions;
ISA_DISPATCH(Reductions, reductions);
