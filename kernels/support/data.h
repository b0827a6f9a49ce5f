/* Inputs and comparisons for the benchmarks and the tests. Release the arrays with free(). */
#pragma once

#include "base/memory.h"

#include <stdint.h>

/* Each call gives other values, and each run of a program the same ones. */
float *random_between(size_t n, float low, float high);
float *random_floats(size_t n); /* between -1 and 1 */
uint32_t *random_indices(size_t n, size_t bound);
void *random_bytes(size_t n);
double *random_doubles(size_t n);

enum { FP16_FRACTION_BITS = 10, BF16_FRACTION_BITS = 7 };

/* Of either sign, and between 1/8 and 1/2. */
uint16_t *random_halves(size_t n, int fraction_bits);

/* The upper triangle of these n by n values is that of a positive definite matrix. */
float *random_positive_definite(size_t n);

/* Filled with NaN, which no comparison accepts. */
float *blank_floats(size_t n);
float *copy_of(const float *values, size_t n);

/* The first index at which the two differ by more than tolerance * (1 + |expected|), or n. */
size_t first_mismatch(const float *actual, const float *expected, size_t n, double tolerance);
