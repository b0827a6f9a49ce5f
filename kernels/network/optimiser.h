#pragma once

#include "base/isa.h"

#include <stddef.h>

/* SGD keeps its velocity in `first`, RMSprop its mean square in `second`, and Adam uses both. */
typedef struct {
    size_t n;
    float *weights, *first, *second;
    const float *gradients;
} Parameters;

typedef struct {
    float rate, first_decay, second_decay, epsilon;
    unsigned number; /* of this step, from 1: for Adam's correction of bias */
} StepSettings;

typedef void OptimiserStep(Parameters parameters, StepSettings settings);

typedef struct {
    OptimiserStep *sgd, *rmsprop, *adam;
} Optimisers;
ISA_DISPATCH(Optimisers, optimisers);
