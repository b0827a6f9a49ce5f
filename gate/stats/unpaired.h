/* What two sets of values that were measured apart say about a change. */
#pragma once

#include "gate/stats/paired.h"

/* Where one side lies. The error is relative, and so also that of the centre's logarithm. */
typedef struct {
    double centre;
    double error;   /* NAN where nothing is known of the spread */
    double freedom; /* may be infinite */
} Location;

/* The geometric mean of independent runs. */
Location unpaired_locate_runs(const double *values, size_t count);

/* The median of one run's samples. Its error is that of a trimmed mean (Yuen), widened to a
 * median's, so that neither an outlier nor a tie upsets it. */
Location unpaired_locate_samples(const double *values, size_t count);

/* Degrees of freedom are rounded down to one of 16 steps in each doubling, up to 1024. */
enum { UNPAIRED_STEPS_PER_DOUBLING = 16, UNPAIRED_STEPS = 10 * UNPAIRED_STEPS_PER_DOUBLING + 1 };

/* Set the error rate and leave the rest 0. Critical values are dear, so they are kept. */
typedef struct {
    double error_rate;
    double critical[UNPAIRED_STEPS], critical_for_worst[UNPAIRED_STEPS];
} UnpairedTest;

/* Welch's interval around `log_ratio`, the difference between the two centres. */
Estimate unpaired_estimate(UnpairedTest *test, const Location *a, const Location *b,
                           double log_ratio);
