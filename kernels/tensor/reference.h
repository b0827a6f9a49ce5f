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

float reference_sum(const float *x, size_t n);
float reference_mean(const float *x, size_t n);
float reference_min(const float *x, size_t n);
float reference_max(const float *x, size_t n);
float reference_norm(const float *x, size_t n);

void reference_transpose(float *out, const float *in, size_t rows, size_t columns);
void reference_gather(float *out, const float *table, const uint32_t *indices, size_t count,
                      size_t width);
void reference_scatter(float *table, const float *in, const uint32_t *indices, size_t count,
                       size_t width);

bool reference_cholesky(float *matrix, size_t n);
