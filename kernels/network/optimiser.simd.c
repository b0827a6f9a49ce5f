#include "network/optimiser.h"

#include "base/loops.h"

#include <math.h>

/* state = decay * state + addend, which is also returned. */
SIMD_INLINE Floats decay_and_add(float *state, Span at, float decay, Floats addend)
{
    Floats updated = decay * get(state, at) + addend;

    put(state, at, updated);
    return updated;
}

SIMD_INLINE Floats root_mean_square(Parameters p, StepSettings s, Span at, Floats gradient)
{
    return square_root(
        decay_and_add(p.second, at, s.second_decay, (1 - s.second_decay) * gradient * gradient));
}

static void sgd(Parameters p, StepSettings s)
{
    FOR_SPANS(p.n, {
        Floats velocity = decay_and_add(p.first, at, s.first_decay, get(p.gradients, at));

        put(p.weights, at, get(p.weights, at) - s.rate * velocity);
    });
}

static void rmsprop(Parameters p, StepSettings s)
{
    FOR_SPANS(p.n, {
        Floats gradient = get(p.gradients, at), weights = get(p.weights, at);
        Floats size = root_mean_square(p, s, at, gradient);

        put(p.weights, at, weights - s.rate * gradient / (size + s.epsilon));
    });
}

static void adam(Parameters p, StepSettings s)
{
    const float rate = (float)(s.rate / (1 - pow(s.first_decay, s.number)));
    const float correction = (float)(1 / sqrt(1 - pow(s.second_decay, s.number)));

    FOR_SPANS(p.n, {
        Floats gradient = get(p.gradients, at), weights = get(p.weights, at);
        Floats size = root_mean_square(p, s, at, gradient);
        Floats mean = decay_and_add(p.first, at, s.first_decay, (1 - s.first_decay) * gradient);

        put(p.weights, at, weights - rate * mean / (size * correction + s.epsilon));
    });
}

const Optimisers SIMD_TABLE(optimisers) = {sgd, rmsprop, adam};
