/* Spends a budget on rounds. The case that has had the least time goes next, and a case leaves as
 * soon as it is settled or hopeless, so what it did not use goes to the others. */
#pragma once

#include "gate/judge/policy.h"
#include "gate/measure/driver.h"
#include "gate/measure/goal.h"

typedef struct {
    GPtrArray *trials; /* Trial */
    Policy policy;
    Goal goal;           /* with its error rate and budget filled in */
    double run_budget_s; /* what the user set, from which the patience with one case follows */

    double (*now_s)(void);
    guint32 seed;

    /* Optional; told as each round ends. */
    void (*on_round)(const char *name, double start_s, void *data);
    void *data;
} Campaign;

/* Leaves each trial's case judged, with a reason where it stayed inconclusive. */
void engine_run(const Campaign *campaign);
