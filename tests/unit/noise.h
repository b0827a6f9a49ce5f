/* Seeded noise of the kinds that shared machines make, as the log of a factor on one process. */
#pragma once

#include <glib.h>

typedef enum {
    NOISE_NORMAL,
    NOISE_HEAVY_TAILS,
    NOISE_TWO_MODES,
    NOISE_DRIFT,
    NOISE_TIES,
    NOISE_BURSTS,
    NOISE_KINDS
} NoiseKind;

double noise_normal(GRand *random);

/* The log ratio of a round's two processes, which start in random order. Its scale is about 2%. */
double noise_of_round(NoiseKind kind, unsigned round, GRand *random);
