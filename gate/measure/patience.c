#include "gate/measure/patience.h"

#include <math.h>

/* One case gets a third of the budget, up to USUAL_S. Budgets above the default raise that limit.
 */
static const double USUAL_S = 28;
static const double SMALL_BUDGET_SHARE = 1.0 / 3;
static const double LARGE_BUDGET_SHARE = 1.0 / 22;

/* Before this many rounds, nothing is known about a case's noise. */
enum { FEWEST_ROUNDS = 30 };

/* Before this many, an interval narrows much faster than a forecast assumes. */
enum { FEWEST_ROUNDS_TO_FORECAST = 120 };

bool patience_is_over(const Effort *effort, double budget_s)
{
    double patience_s =
        fmax(LARGE_BUDGET_SHARE * budget_s, fmin(USUAL_S, SMALL_BUDGET_SHARE * budget_s));

    if (effort->rounds < FEWEST_ROUNDS)
        return false;
    if (effort->spent_s >= patience_s)
        return true;
    if (effort->has_verdict)
        return effort->needed_s > patience_s && effort->spent_s > patience_s / 10;

    /* The forecast is rough, so it has to be far out before it is believed. */
    return effort->rounds >= FEWEST_ROUNDS_TO_FORECAST && effort->needed_s > 4 * patience_s &&
           effort->spent_s > patience_s / 5;
}

double patience_budget_for(double needed_s)
{
    return needed_s / (needed_s <= USUAL_S ? SMALL_BUDGET_SHARE : LARGE_BUDGET_SHARE);
}
