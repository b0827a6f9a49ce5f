/* An output may be the very same array as an input, but must not overlap one otherwise. */
#pragma once

#include "base/isa.h"

#include <stddef.h>
#include <stdint.h>

typedef struct {
    void (*fill)(float *out, size_t n, float value);
    /* Uniform between `low` and `high`. */
    void (*fill_random)(float *out, size_t n, uint32_t seed, float low, float high);
    void (*add)(float *out, const float *a, const float *b, size_t n);
    void (*multiply)(float *out, const float *a, const float *b, size_t n);
} Elementwise;
ISA_DISPATCH(Elementwise, elementwise);
