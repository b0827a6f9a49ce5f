#include "gemm/reference.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

void reference_sgemm(const GemmShape *shape, const float *a, const float *b, float *c)
{
    AUTO_FREE double *sums = allocate(shape->n, sizeof *sums);

    for (size_t i = 0; i < shape->m; i++) {
        for (size_t j = 0; j < shape->n; j++)
            sums[j] = shape->accumulate ? c[i * shape->ldc + j] : 0;
        for (size_t p = 0; p < shape->k; p++) {
            for (size_t j = 0; j < shape->n; j++)
                sums[j] += (double)a[i * shape->lda + p] * b[p * shape->ldb + j];
        }
        for (size_t j = 0; j < shape->n; j++)
            c[i * shape->ldc + j] = (float)sums[j];
    }
}

void reference_dgemm(const GemmShape *shape, const double *a, const double *b, double *c)
{
    for (size_t i = 0; i < shape->m; i++) {
        for (size_t j = 0; j < shape->n; j++) {
            double sum = shape->accumulate ? c[i * shape->ldc + j] : 0;

            for (size_t p = 0; p < shape->k; p++)
                sum += a[i * shape->lda + p] * b[p * shape->ldb + j];
            c[i * shape->ldc + j] = sum;
        }
    }
}

double sgemm_tolerance(size_t k)
{
    return 1e-6 + 2e-7 * (double)k;
}

float *reference_from_fp16(const uint16_t *values, size_t n)
{
    float *out = allocate(n, sizeof *out);

    for (size_t i = 0; i < n; i++) {
        int exponent = values[i] >> 10 & 31, fraction = values[i] & 1023;

        if (exponent == 31)
            out[i] = fraction ? NAN : INFINITY;
        else if (exponent == 0)
            out[i] = ldexpf((float)fraction, -24);
        else
            out[i] = ldexpf((float)(1024 + fraction), exponent - 25);
        if (values[i] >> 15)
            out[i] = -out[i];
    }
    return out;
}

float *reference_from_bf16(const uint16_t *values, size_t n)
{
    float *out = allocate(n, sizeof *out);

    for (size_t i = 0; i < n; i++) {
        uint32_t bits = (uint32_t)values[i] << 16;

        memcpy(&out[i], &bits, sizeof bits);
    }
    return out;
}

float *reference_dequantise(QuantisedWeights weights, int bits, size_t rows, size_t ld)
{
    float *out = allocate(rows * ld, sizeof *out);

    for (size_t i = 0; i < rows; i++) {
        for (size_t j = 0; j < ld; j++) {
            int byte = (uint8_t)weights.values[(bits == 8 ? i : i / 2) * ld + j];
            int code = bits == 8 ? byte : i % 2 ? byte / 16 : byte % 16;
            int value = code < 1 << (bits - 1) ? code : code - (1 << bits);

            out[i * ld + j] = (float)value * weights.scales[i / QUANTISED_BLOCK * ld + j];
        }
    }
    return out;
}
