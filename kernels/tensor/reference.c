#include "tensor/reference.h"

#include <math.h>

void reference_fill(float *out, size_t n, float value)
{
    for (size_t i = 0; i < n; i++)
        out[i] = value;
}

void reference_fill_random(float *out, size_t n, uint32_t seed, float low, float high)
{
    for (size_t i = 0; i < n; i++) {
        uint32_t bits = (uint32_t)i + seed * 0x9e3779b9U;

        bits = (bits ^ bits >> 16) * 0x85ebca6bU;
        bits = (bits ^ bits >> 13) * 0xc2b2ae35U;
        out[i] = low + (high - low) * ldexpf((float)(bits >> 8), -24);
    }
}

void reference_add(float *out, const float *a, const float *b, size_t n)
{
    for (size_t i = 0; i < n; i++)
        out[i] = a[i] + b[i];
}

void reference_multiply(float *out, const float *a, const float *b, size_t n)
{
    for (size_t i = 0; i < n; i++)
        out[i] = a[i] * b[i];
}

static const float *element_for(const Tensor *input, const Tensor *out, size_t position)
{
    size_t offset = 0, stride = 1;

    for (size_t axis = TENSOR_RANK; axis-- > 0;) {
        offset += position % out->size[axis] % input->size[axis] * stride;
        position /= out->size[axis];
        stride *= input->size[axis];
    }
    return input->data + offset;
}

void reference_broadcast(BinaryKernel *operation, const Tensor *out, const Tensor *a,
                         const Tensor *b)
{
    for (size_t i = 0; i < tensor_elements(out); i++)
        operation(out->data + i, element_for(a, out, i), element_for(b, out, i), 1);
}
