/* Losses and optimisers. */
#include "base/sizes.h"
#include "network/reference.h"
#include "support/bench.h"

static void pairwise_loss(pg_bench *b, PairwiseLoss *kernel, PairwiseLoss *reference)
{
    const size_t n = stream_length(b, 2);
    AUTO_FREE float *outputs = random_between(n, -8, 8), *targets = random_between(n, 0, 1);

    while (pg_timing(b))
        pg_keep(kernel(outputs, targets, n));
    if (pg_checking(b))
        expect_number(b, kernel(outputs, targets, n), reference(outputs, targets, n));
}

static void mse(pg_bench *b)
{
    pairwise_loss(b, losses()->mse, reference_mse);
}
PG_BENCHMARK(mse, STREAM_AXIS);

static void binary_cross_entropy(pg_bench *b)
{
    pairwise_loss(b, losses()->binary_cross_entropy, reference_binary_cross_entropy);
}
PG_BENCHMARK(binary_cross_entropy, STREAM_AXIS);

static void cross_entropy(pg_bench *b)
{
    const size_t n = stream_length(b, 1), classes = min_size(n, 1024), rows = n / classes;
    AUTO_FREE float *logits = random_between(n, -8, 8);
    AUTO_FREE uint32_t *labels = random_indices(rows, classes);

    while (pg_timing(b))
        pg_keep(losses()->cross_entropy(logits, labels, rows, classes));
    if (pg_checking(b))
        expect_number(b, losses()->cross_entropy(logits, labels, rows, classes),
                      reference_cross_entropy(logits, labels, rows, classes));
}
PG_BENCHMARK(cross_entropy, STREAM_AXIS);

/* The gradients stay the same, so the state settles on them and never becomes subnormal. */
static void optimise(pg_bench *b, OptimiserStep *kernel, OptimiserStep *reference, size_t passes)
{
    const StepSettings settings = {0.01F, 0.9F, 0.999F, 1e-8F, .number = 10};
    const size_t n = stream_length(b, passes);
    /* Arrays a large power of two apart would evict each other from L1. */
    const size_t gap = n + 4368;
    AUTO_FREE float *gradients = random_between(n, 0.1F, 1),
                    *state = random_between(3 * gap, 0.1F, 1);
    AUTO_FREE float *expected = pg_checking(b) ? copy_of(state, 3 * gap) : NULL;

    while (pg_timing(b))
        kernel((Parameters){n, state, state + gap, state + 2 * gap, gradients}, settings);
    if (expected) {
        reference((Parameters){n, expected, expected + gap, expected + 2 * gap, gradients},
                  settings);
        expect_close(b, state, expected, 3 * gap, 1e-6);
    }
}

static void sgd(pg_bench *b)
{
    optimise(b, optimisers()->sgd, reference_sgd, 5);
}
PG_BENCHMARK(sgd, STREAM_AXIS);

static void rmsprop(pg_bench *b)
{
    optimise(b, optimisers()->rmsprop, reference_rmsprop, 5);
}
PG_BENCHMARK(rmsprop, STREAM_AXIS);

static void adam(pg_bench *b)
{
    optimise(b, optimisers()->adam, reference_adam, 7);
}
PG_BENCHMARK(adam, STREAM_AXIS);
