#include "gate/stats/student.h"

#include "gate/stats/root.h"

#include <math.h>

/* The regularised incomplete beta function by its continued fraction (DLMF 8.17.22), which
 * converges quickly below the distribution's mean. */
static double beta_below_mean(double x, double a, double b)
{
    double numerator = 1;
    double denominator = 0;
    double fraction = 1;

    for (int term = 1; term < 2000; term++) {
        double m = floor(term / 2.0);
        double factor = term % 2 ? -(a + m) * (a + b + m) : m * (b - m);
        double d = factor * x / ((a + term - 1) * (a + term));
        numerator = 1 + d / numerator;
        denominator = 1 / (1 + d * denominator);
        fraction *= numerator * denominator;
        if (fabs(numerator * denominator - 1) < 1e-14)
            break;
    }
    return exp(a * log(x) + b * log1p(-x) + lgamma(a + b) - lgamma(a) - lgamma(b)) / (a * fraction);
}

double student_tail(double t, double freedom)
{
    double a = freedom / 2;
    double x = freedom / (freedom + t * t);
    double both_tails = x < (a + 1) / (a + 2.5)
                            ? beta_below_mean(x, a, 0.5)
                            : 1 - beta_below_mean(t * t / (freedom + t * t), 0.5, a);
    return t > 0 ? both_tails / 2 : 1 - both_tails / 2;
}

typedef struct {
    double tail, freedom;
} Sought;

static double excess_tail(double stretched_t, const void *data)
{
    const Sought *sought = data;
    return student_tail(sinh(stretched_t), sought->freedom) - sought->tail;
}

double student_critical(double tail, double freedom)
{
    return sinh(root_of_falling(excess_tail, &(Sought){tail, freedom}, -50, 50, 1e-11));
}
