/* What the log ratios of paired rounds say about a change. All figures are log ratios too. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { PAIRED_FEWEST_ROUNDS = 5 };

typedef struct {
    double centre;
    double low, high; /* each is ever wrong with at most the error rate */
    double worst;     /* a larger slowdown is ruled out at 95% */
    bool skewed;      /* a minority of rounds moves the mean, which the figures then follow */
    bool assumes_normal;
} Estimate;

/* With `few_rounds`, half of the error rate goes to t-tests from PAIRED_FEWEST_ROUNDS on. That
 * choice must not depend on the ratios. */
Estimate paired_estimate(const double *ratios, size_t count, double error_rate, bool few_rounds);

/* The plain mean, plus enough standard errors that one very slow round is not passed over. */
double paired_mean_ceiling(const double *ratios, size_t count);
