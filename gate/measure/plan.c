#include "gate/measure/plan.h"

#include <math.h>

static const double SLICE_NS = 2.5e5;
static const double WARM_NS = 6e4;
static const double FIRST_WARM_NS = 8e5;
static const double LONGEST_FIRST_WARM_NS = 4e7;
static const double ROUND_NS = 1.5e6;

/* Threads have to be woken and spread out again after each turn. */
static const double PARALLEL_WARM_NS = 1e6;
static const double PARALLEL_ROUND_NS = 8e6;

static const double LARGE_WARM_NS = 1e6;

/* A round of an unsteady case spans this many periods. */
static const double PERIODS = 4;
static const double SHORTEST_UNSTEADY_NS = 1e7;

/* An iteration this long warms itself. */
static const double SELF_WARMING_NS = 2e8;

static const double MOST_TURNS = 64;

static double iterations_in(double ns, const Traits *traits)
{
    return ceil(ns / traits->pace_ns);
}

Plan plan_for(const Traits *traits)
{
    /* One unbroken slice, since stalls may follow the clock as well as the iterations. */
    if (traits->period_ns > 0)
        return (Plan){.first_warm = iterations_in(2 * traits->period_ns, traits),
                      .iterations = iterations_in(
                          fmax(PERIODS * traits->period_ns, SHORTEST_UNSTEADY_NS), traits),
                      .turns = 1};

    if (traits->pace_ns >= SELF_WARMING_NS)
        return (Plan){.first_warm = traits->cold, .iterations = 1, .turns = 1};

    double warm_ns = traits->parallel ? PARALLEL_WARM_NS : WARM_NS;
    if (traits->large)
        warm_ns = LARGE_WARM_NS + 1.5 * traits->rewarm_ns;
    double first_warm_ns = fmax(FIRST_WARM_NS, fmin(2 * traits->settle_ns, LONGEST_FIRST_WARM_NS));

    Plan plan = {.first_warm = iterations_in(fmax(first_warm_ns, 1.5 * warm_ns), traits),
                 .warm = traits->pace_ns > 20 * warm_ns ? 0 : iterations_in(warm_ns, traits),
                 .iterations =
                     iterations_in(fmax(SLICE_NS, traits->large ? warm_ns / 2 : warm_ns), traits)};

    /* Where a process is dear, more is measured in it. Turns come in pairs: AB, BA. */
    double round_ns = fmax(traits->parallel ? PARALLEL_ROUND_NS : ROUND_NS, traits->setup_ns / 4);
    double turns = fmin(round_ns / (plan.iterations * traits->pace_ns), MOST_TURNS);
    plan.turns = 2 * (unsigned)fmax(1, round(turns / 2));
    return plan;
}
