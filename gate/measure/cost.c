#include "gate/measure/cost.h"

#include <math.h>

/* The two CPU clocks are read a moment apart. */
static const double CLOCK_SKEW_NS = 5000;
static const double LEAST_PARALLEL_SHARE = 0.02;

bool cost_is_parallel(const PgReading *reading)
{
    double elsewhere_ns = reading->cpu_ns - reading->thread_ns;
    return reading->children > 0 ||
           elsewhere_ns > CLOCK_SKEW_NS + LEAST_PARALLEL_SHARE * reading->wall_ns;
}

double cost_lost_share(const PgReading *reading, bool parallel)
{
    if (parallel || reading->manual > 0 || reading->wall_ns <= 0)
        return 0;

    /* A thread that never blocked was ready throughout. Its CPU time then also leaves out what a
     * hypervisor took, which the time on the run queue does not show. */
    double lost_ns =
        reading->blocks > 0 ? reading->waiting_ns : reading->wall_ns - reading->thread_ns;

    /* The accounts cover a little more than the slice, so the thread's own time is a floor. */
    return fmax(0, fmin(lost_ns, reading->wall_ns - reading->thread_ns)) / reading->wall_ns;
}

double cost_ns(const PgReading *reading, bool parallel)
{
    return reading->ns * (1 - cost_lost_share(reading, parallel));
}

double cost_span_ns(const PgReading *reading, bool parallel)
{
    if (reading->manual > 0)
        return fmax(reading->ns,
                    fmin(reading->wall_ns, reading->blocks > 0 ? INFINITY : reading->thread_ns));
    return reading->wall_ns * (1 - cost_lost_share(reading, parallel));
}
