#pragma once

#include "tensor/broadcast.h"

#include <stdint.h>

void reference_fill(float *out, size_t n, float value);
void reference_fill_random(float *out, size_t n, uint32_t seed, float low, float high);
void reference_add(float *out, const float *a, const float *b, size_t n);
void reference_multiply(float *out, const float *a, const float *b, size_t n);

typedef void BinaryKernel(float *out, const float *a, const float *b, size_t n);
void reference_broadcast(BinaryKernel *operation, const Tensor *out, const Tensor *a,
                         const Tensor *b);
