/* Bounds on the centre of a series of log ratios, valid however often they are looked at.
 *
 * A gambler who believes that the centre is above m stakes a part of their wealth on each value
 * x, and wins clip((x - m) / scale, -1, 1) times the stake. If the values are symmetric about a
 * centre of m or less, the game is at best fair, and the wealth ever reaches 1 / error_rate with
 * at most that probability (Ville's inequality). The wealth is spread over several stakes and
 * scales, so that one of them fits the noise. */
#pragma once

#include <stddef.h>

typedef enum {
    BETS_ALL,
    BETS_WIDE, /* only scales so wide that they follow the mean; implied by BETS_ALL */
} Bets;

/* Infinite while there are too few values to exclude anything. */
double betting_lower_bound(const double *values, size_t count, double error_rate, Bets bets);
double betting_upper_bound(const double *values, size_t count, double error_rate, Bets bets);
