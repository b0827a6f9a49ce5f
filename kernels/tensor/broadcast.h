#pragma once

#include "base/isa.h"

#include <stddef.h>

enum { TENSOR_RANK = 4 };

/* Dense and row-major. Fewer dimensions are written with leading ones. */
typedef struct {
    float *data;
    size_t size[TENSOR_RANK];
} Tensor;

static inline size_t tensor_elements(const Tensor *tensor)
{
    return tensor->size[0] * tensor->size[1] * tensor->size[2] * tensor->size[3];
}

/* Each size of an input is the output's, or 1 to repeat it. Otherwise it returns false. */
typedef bool BroadcastKernel(const Tensor *out, const Tensor *a, const Tensor *b);

typedef struct {
    BroadcastKernel *add, *multiply;
} Broadcast;
ISA_DISPATCH(Broadcast, broadcast);
