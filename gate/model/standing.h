/* How a case stands against its rolling baseline. Values are in the unit of the case's primary
 * metric, and changes are of its cost: positive is worse. */
#pragma once

#include "gate/model/metric.h"

/* A stored run. The trends of all cases share the result's list of them, oldest first. */
typedef struct {
    char *commit;  /* imported data may abbreviate it */
    char *date;    /* of the commit; ISO 8601, UTC */
    char *machine; /* processor and toolchain, in words; absent for imported data */
} StoredRun;

/* A case's whole history, oldest first. */
typedef struct {
    GArray *runs;   /* places in the result's timeline */
    GArray *values; /* as measured, on whatever machine */
    GArray *levels; /* the curve to draw, free of the machines' differences; empty: draw `values` */
} Trend;

/* A lasting change in a case's history. */
typedef struct {
    char *commit;   /* the first recorded one at the new level */
    char *previous; /* the last recorded one at the old level */
    char *date;
    double change;
    double before, after; /* the two levels, on the scale of the trend's curve */
    unsigned point;       /* the place of `commit` in the trend */
} Step;

/* A slowdown that was made on purpose. */
typedef struct {
    char *commit;
    char *date;
    char *reason;
    unsigned point; /* the first place in the trend that it covers; may be the trend's length */
} Approval;

typedef struct {
    /* The window: the last runs on this kind of machine and toolchain, since the last step. */
    unsigned runs;
    double median;
    GArray *history; /* the window's values, oldest first */
    double band[2];  /* where the next run is expected, low to high; absent with too few runs */
    double limit;    /* the budget: a value beyond it has regressed */

    /* The head against the window. The verdict is regressed, improved, unchanged, inconclusive, or
     * new when there are no runs. `baseline show` has no head, and none of these but the reason. */
    Verdict verdict;
    double change;
    double interval[2];
    char *reason; /* why the window cannot judge: too few runs, or only other machines' */
    bool drift;   /* beyond the limit, although the paired rounds clear this change */

    /* From `baseline refresh` and `baseline show`. */
    char *reference;         /* the commit that the case is measured against */
    double creep;            /* the change since its speed was last accepted */
    double toolchain_change; /* how the reference's own cost moved with a new toolchain */

    /* From `baseline show`. */
    Trend trend;
    GPtrArray *acceptances; /* Approval */
} Standing;

extern const Schema stored_run_schema;
extern const Schema step_schema;
extern const Schema approval_schema;
extern const Schema standing_schema;
