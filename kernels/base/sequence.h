/* Random numbers one at a time, from a linear congruential generator. */
#pragma once

#include <stddef.h>
#include <stdint.h>

static inline uint64_t next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return *state ^ *state >> 32;
}

/* `bound` is at most 2^32. */
static inline uint32_t random_below(uint64_t *state, size_t bound)
{
    return (uint32_t)((next_random(state) >> 32) * bound >> 32);
}
