#include "tests/unit/noise.h"

#include <math.h>

double noise_normal(GRand *random)
{
    double radius = sqrt(-2 * log(1 - g_rand_double(random)));
    return radius * cos(2 * G_PI * g_rand_double(random));
}

static double noise_of_process(NoiseKind kind, unsigned moment, GRand *random)
{
    double normal = 0.015 * noise_normal(random);

    switch (kind) {
    case NOISE_HEAVY_TAILS:
        return 0.01 * fabs(tan(G_PI * g_rand_double(random)));
    case NOISE_TWO_MODES:
        return normal / 4 + (g_rand_boolean(random) ? 0.05 : 0);
    case NOISE_DRIFT:
        return normal + 0.01 * moment;
    case NOISE_TIES:
        return 0.03 * round(normal / 0.03);
    case NOISE_BURSTS:
        return normal + (moment % 40 < 9 ? 0.5 * g_rand_double(random) : 0);
    default:
        return normal;
    }
}

double noise_of_round(NoiseKind kind, unsigned round, GRand *random)
{
    double first = noise_of_process(kind, 2 * round, random);
    double second = noise_of_process(kind, 2 * round + 1, random);
    return g_rand_boolean(random) ? first - second : second - first;
}
