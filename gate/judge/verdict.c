#include "gate/judge/verdict.h"

#include "gate/base/list.h"
#include "gate/stats/summary.h"

#include <math.h>

/* Stands for infinity in sums and sorts. */
static const double LARGEST_LOG_RATIO = 50;

/* So that a change of exactly the threshold is not above it through rounding. */
static const double ROUNDING = 1e-9;

double verdict_log_ratio(double base, double head, Better better)
{
    if (base == head)
        return 0;
    if (!(base >= 0 && head >= 0))
        return NAN;

    double ratio = log(better == BETTER_LOWER ? head / base : base / head);
    return CLAMP(ratio, -LARGEST_LOG_RATIO, LARGEST_LOG_RATIO);
}

static double as_change(double log_ratio)
{
    return log_ratio >= LARGEST_LOG_RATIO ? INFINITY : expm1(log_ratio);
}

void verdict_of_metric(Metric *metric, const Estimate *estimate, double threshold)
{
    metric->change = as_change(estimate->centre);
    metric->interval[0] = as_change(estimate->low);
    metric->interval[1] = as_change(fmax(estimate->high, estimate->worst));

    if (metric->interval[0] > threshold + ROUNDING)
        metric->verdict = VERDICT_REGRESSED;
    else if (metric->interval[1] < -threshold - ROUNDING)
        metric->verdict = VERDICT_IMPROVED;
    else if (as_change(estimate->worst) < threshold + VERDICT_MARGIN)
        metric->verdict = VERDICT_UNCHANGED;
    else
        metric->verdict = VERDICT_INCONCLUSIVE;
}

void verdict_of_case(Case *c)
{
    const Metric *metric = NULL;
    Verdict worst = VERDICT_COUNT;

    for (unsigned i = 0; (metric = case_metric_at(c, i)); i++)
        if (metric->gated)
            worst = MIN(worst, metric->verdict ? metric->verdict : VERDICT_INCONCLUSIVE);
    c->verdict = worst == VERDICT_COUNT ? VERDICT_INCONCLUSIVE : worst;
}

void verdict_summarise(Metric *metric)
{
    FOR_EACH_SIDE (side) {
        Samples *samples = &metric->sides[side];
        samples->median = summary_median(doubles(samples->rounds), samples->rounds->len);
        samples->p95 = summary_quantile(doubles(samples->rounds), samples->rounds->len, 0.95);
    }
}
