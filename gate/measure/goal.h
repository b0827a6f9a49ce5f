/* What a caller wants to know from a comparison. All zero asks for the gate's verdicts. */
#pragma once

#include "gate/model/case.h"

typedef struct {
    /* Replaces the gate's stopping rule. It sees the case with its changes, intervals and verdict
     * up to date. The budget, and the limit on a hopeless case, still hold. */
    bool (*is_settled)(const Case *c, void *data);
    void *data;

    /* The chance, for each metric, that one end of its interval ever lies on the wrong side of the
     * truth. 0: the promise of 1 in 100, divided among all tests of all shards. */
    double error_rate;

    double budget_s; /* 0: the run's */

    /* Optional: a change that the base already had. Change, interval and verdict include it. */
    double (*carried)(const Case *c, const Metric *metric, void *data);

    /* A settled case goes on to this many rounds, where that is cheap. */
    unsigned min_rounds;

    bool no_explain; /* do not profile regressions */
    bool one_layout; /* do not confirm small regressions on a second code layout */
} Goal;
