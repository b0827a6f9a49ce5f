#include "gate/stats/summary.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double summary_quantile(const double *values, size_t count, double probability)
{
    double *sorted = count ? malloc(count * sizeof *sorted) : NULL;
    if (!sorted)
        return NAN;
    memcpy(sorted, values, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, ascending);

    double position = probability * (double)(count - 1);
    size_t below = (size_t)position;
    double beyond = position - (double)below;
    double quantile = sorted[below];
    if (beyond > 0 && sorted[below + 1] != quantile)
        quantile += beyond * (sorted[below + 1] - quantile);
    free(sorted);
    return quantile;
}

double summary_median(const double *values, size_t count)
{
    return summary_quantile(values, count, 0.5);
}

double summary_mean(const double *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return count ? sum / (double)count : NAN;
}

double summary_deviation(const double *values, size_t count)
{
    double mean = summary_mean(values, count);
    double squares = 0;

    for (size_t i = 0; i < count; i++)
        squares += (values[i] - mean) * (values[i] - mean);
    return count > 1 ? sqrt(squares / (double)(count - 1)) : NAN;
}
