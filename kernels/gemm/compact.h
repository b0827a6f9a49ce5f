/* Products of compact inputs. They are widened to float, in which C is summed. */
#pragma once

#include "gemm/gemm.h"

#include <stdint.h>

enum { QUANTISED_BLOCK = 32 };

/* The weight in row i and column j is scales[i / QUANTISED_BLOCK][j] times a signed integer. With 8
 * bits that is values[i][j]. With 4 it is a half of values[i / 2][j], the low one for an even i.
 * The rows of both arrays are `ldb` elements apart. */
typedef struct {
    const int8_t *values;
    const float *scales;
} QuantisedWeights;

typedef void HalfGemm(const GemmShape *shape, const uint16_t *a, const uint16_t *b, float *c);
typedef void QuantisedGemm(const GemmShape *shape, const float *a, QuantisedWeights b, float *c);

typedef struct {
    HalfGemm *fp16, *bf16;
    QuantisedGemm *q8, *q4;
} CompactGemm;
ISA_DISPATCH(CompactGemm, compact_gemm);
