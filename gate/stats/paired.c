#include "gate/stats/paired.h"

#include "gate/stats/betting.h"
#include "gate/stats/root.h"
#include "gate/stats/student.h"
#include "gate/stats/summary.h"

#include <math.h>

static const double WORST_CASE_ERROR_RATE = 0.05;

/* A few rounds can agree closely by luck, above all when processes come in two speeds. */
static const double LEAST_DEVIATION = 0.01;

/* One slow round in n puts the mean one standard error up. Adding 3.5 more asks for about 37
 * rounds before a +50% can be called a fluke; a fifth of slow processes would have shown again. */
static const double CEILING_ERRORS = 3.5;

/* No single round counts for more than a doubling. */
static const double LARGEST_PULL = 0.7;

typedef struct {
    const double *ratios;
    size_t count;
    double limit;
} Pull;

static double clip(double value, double limit)
{
    return fmax(-limit, fmin(limit, value));
}

static double net_pull(double centre, const void *data)
{
    const Pull *pull = data;
    double sum = 0;

    for (size_t i = 0; i < pull->count; i++)
        sum += clip(pull->ratios[i] - centre, pull->limit);
    return sum;
}

/* Huber's estimate: a mean in which no round pulls harder than the interquartile range. */
static double robust_centre(const double *ratios, size_t count)
{
    double lower = summary_quantile(ratios, count, 0.25);
    double upper = summary_quantile(ratios, count, 0.75);
    return root_of_falling(net_pull, &(Pull){ratios, count, upper - lower}, lower, upper, 1e-7);
}

static double mean_about(double centre, const double *ratios, size_t count)
{
    return centre + net_pull(centre, &(Pull){ratios, count, LARGEST_PULL}) / (double)count;
}

double paired_mean_ceiling(const double *ratios, size_t count)
{
    double median = summary_median(ratios, count);
    double mean = mean_about(median, ratios, count);
    double squares = 0;

    for (size_t i = 0; i < count; i++)
        squares += pow(median + clip(ratios[i] - median, LARGEST_PULL) - mean, 2);
    return mean + CEILING_ERRORS * sqrt(squares / (double)(count * (count - 1)));
}

/* Each look spends a third of the error rate that the earlier ones left. */
static void narrow_by_t_test(Estimate *estimate, const double *ratios, size_t count,
                             double error_rate)
{
    double spent = error_rate / 3 * pow(2.0 / 3, (double)(count - PAIRED_FEWEST_ROUNDS));
    double mean = summary_mean(ratios, count);
    double margin = student_critical(fmax(spent, 1e-300), (double)count - 1) *
                    fmax(summary_deviation(ratios, count), LEAST_DEVIATION) / sqrt((double)count);

    estimate->assumes_normal = mean - margin > estimate->low || mean + margin < estimate->high;
    estimate->low = fmax(estimate->low, mean - margin);
    estimate->high = fmin(estimate->high, mean + margin);
}

Estimate paired_estimate(const double *ratios, size_t count, double error_rate, bool few_rounds)
{
    double rate = few_rounds ? error_rate / 2 : error_rate;
    Estimate estimate = {.centre = robust_centre(ratios, count),
                         .low = betting_lower_bound(ratios, count, rate, BETS_ALL),
                         .high = betting_upper_bound(ratios, count, rate, BETS_ALL)};

    /* Bounds that exclude the centre, or each other, mean that narrow and wide bets disagree. */
    estimate.skewed = estimate.low > estimate.centre || estimate.high < estimate.centre;
    Bets bets = estimate.skewed ? BETS_WIDE : BETS_ALL;
    if (estimate.skewed) {
        estimate.low = betting_lower_bound(ratios, count, rate, bets);
        estimate.high = betting_upper_bound(ratios, count, rate, bets);
        estimate.centre = mean_about(estimate.centre, ratios, count);
    }
    if (few_rounds && count >= PAIRED_FEWEST_ROUNDS)
        narrow_by_t_test(&estimate, ratios, count, rate);

    estimate.low = fmin(estimate.low, estimate.centre);
    estimate.high = fmax(estimate.high, estimate.centre);
    estimate.worst =
        fmax(betting_upper_bound(ratios, count, WORST_CASE_ERROR_RATE, bets), estimate.centre);
    estimate.worst = fmin(estimate.worst, estimate.high);
    return estimate;
}
