/* Each loss is a mean over its examples. */
#pragma once

#include "base/isa.h"

#include <stddef.h>
#include <stdint.h>

typedef float PairwiseLoss(const float *outputs, const float *targets, size_t n);

typedef struct {
    PairwiseLoss *mse;
    PairwiseLoss *binary_cross_entropy; /* of logits, against probabilities */
    /* `rows` rows of `classes` logits, each with a label below `classes`. */
    float (*cross_entropy)(const float *logits, const uint32_t *labels, size_t rows,
                           size_t classes);
} Losses;
ISA_DISPATCH(Losses, losses);
