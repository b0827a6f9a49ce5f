#pragma once

#include "base/isa.h"

#include <stddef.h>

typedef struct {
    /* Replaces a symmetric n by n matrix A, of which only the upper triangle counts, by the upper
     * triangular U with A = U'U. False, with the matrix spoilt, unless A is positive definite. */
    bool (*factorise)(float *matrix, size_t n);
} Cholesky;
ISA_DISPATCH(Cholesky, cholesky);
