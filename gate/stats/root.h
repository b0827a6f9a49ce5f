#pragma once

/* Where a function that falls from `low` to `high` crosses zero, to within `tolerance`. */
static inline double root_of_falling(double (*function)(double x, const void *data),
                                     const void *data, double low, double high, double tolerance)
{
    for (int step = 0; step < 200 && high - low > tolerance; step++) {
        double middle = (low + high) / 2;
        if (function(middle, data) > 0)
            low = middle;
        else
            high = middle;
    }
    return (low + high) / 2;
}
