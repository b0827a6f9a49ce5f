#include "network/loss.h"

#include "base/loops.h"
#include "network/functions.h"
#include "tensor/reduce.h"

#include <math.h>

SIMD_INLINE Floats squared(Floats x)
{
    return x * x;
}

static float mse(const float *outputs, const float *targets, size_t n)
{
    double total = 0;

    SUM_SPANS(total, n, squared(get(outputs, at) - get(targets, at)));
    return (float)(total / (double)n);
}

/* This form overflows for no logit. */
SIMD_INLINE Floats binary_loss(Floats logit, Floats target)
{
    return larger(splat(0), logit) - logit * target +
           log1p_of_fraction(exp_of_negative(-magnitude(logit)));
}

static float binary_cross_entropy(const float *outputs, const float *targets, size_t n)
{
    double total = 0;

    SUM_SPANS(total, n, binary_loss(get(outputs, at), get(targets, at)));
    return (float)(total / (double)n);
}

static float cross_entropy(const float *logits, const uint32_t *labels, size_t rows, size_t classes)
{
    double total = 0;

    for (size_t row = 0; row < rows; row++, logits += classes) {
        const float most = reductions()->max(logits, classes);
        double exponentials = 0;

        SUM_SPANS(exponentials, classes,
                  exp_of_negative(get_looking_ahead(logits, classes, at) - most));
        total += logf((float)exponentials) + (most - logits[labels[row]]);
    }
    return (float)(total / (double)rows);
}

const Losses SIMD_TABLE(losses) = {mse, binary_cross_entropy, cross_entropy};
