#pragma once

#include "gemm/compact.h"

void reference_sgemm(const GemmShape *shape, const float *a, const float *b, float *c);
void reference_dgemm(const GemmShape *shape, const double *a, const double *b, double *c);

/* Rounding in a float sum of `k` products of numbers up to 1 stays well within this. */
double sgemm_tolerance(size_t k);

/* The values of compact matrices, as new arrays of floats. */
float *reference_from_fp16(const uint16_t *values, size_t n);
float *reference_from_bf16(const uint16_t *values, size_t n);
float *reference_dequantise(QuantisedWeights weights, int bits, size_t rows, size_t ld);
