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

static double exact_sum(const float *x, size_t n, double power)
{
    double sum = 0;

    for (size_t i = 0; i < n; i++)
        sum += pow(x[i], power);
    return sum;
}

float reference_sum(const float *x, size_t n)
{
    return (float)exact_sum(x, n, 1);
}

float reference_mean(const float *x, size_t n)
{
    return (float)(exact_sum(x, n, 1) / (double)n);
}

float reference_min(const float *x, size_t n)
{
    float least = INFINITY;

    for (size_t i = 0; i < n; i++)
        least = isnan(x[i]) || x[i] < least ? x[i] : least;
    return least;
}

float reference_max(const float *x, size_t n)
{
    float most = -INFINITY;

    for (size_t i = 0; i < n; i++)
        most = isnan(x[i]) || x[i] > most ? x[i] : most;
    return most;
}

float reference_norm(const float *x, size_t n)
{
    return (float)sqrt(exact_sum(x, n, 2));
}

void reference_transpose(float *out, const float *in, size_t rows, size_t columns)
{
    for (size_t i = 0; i < rows * columns; i++)
        out[i % columns * rows + i / columns] = in[i];
}

void reference_gather(float *out, const float *table, const uint32_t *indices, size_t count,
                      size_t width)
{
    for (size_t i = 0; i < count * width; i++)
        out[i] = table[indices[i / width] * width + i % width];
}

void reference_scatter(float *table, const float *in, const uint32_t *indices, size_t count,
                       size_t width)
{
    for (size_t i = 0; i < count * width; i++)
        table[indices[i / width] * width + i % width] = in[i];
}

bool reference_cholesky(float *matrix, size_t n)
{
    for (size_t i = 0; i < n; i++) {
        reference_fill(matrix + i * n, i, 0);
        for (size_t j = i; j < n; j++) {
            double rest = matrix[i * n + j];

            for (size_t above = 0; above < i; above++)
                rest -= (double)matrix[above * n + i] * matrix[above * n + j];
            if (i == j && !(rest > 0))
                return false;
            matrix[i * n + j] = (float)(i == j ? sqrt(rest) : rest / matrix[i * n + i]);
        }
    }
    return true;
}
