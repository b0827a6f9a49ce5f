/* The one way to measure: builds two snapshots, or one, and runs the engine on their suites. */
#pragma once

#include "gate/run/session.h"

typedef struct {
    const Snapshot *sides[SIDE_COUNT]; /* without a base, the head is only measured */

    /* Exactly these cases, and only their suites are built. NULL: those of --filter and --shard,
     * and in a `check` those of `smoke` and `paths` as well. */
    const GPtrArray *names;

    Goal goal;
} Comparison;

/* A case_list_new() array of judged cases. A regression that code layout could explain has been
 * confirmed on a second layout, unless the goal has its own stopping rule.
 *
 * A head that does not build is ERROR_BUILD. Where the base does not build or fails a case, that
 * case is inconclusive, with the reason, and its metric_pairs() are 0. */
GPtrArray *comparison_run(Session *session, const Comparison *comparison, GError **error);

/* The cases that comparison_run() would measure, with nothing measured. */
GPtrArray *comparison_list(Session *session, const Comparison *comparison, GError **error);

/* The promise, divided among the gated metrics of these cases. A caller that measures them in
 * several comparisons gives it to each. */
double comparison_error_rate(const Session *session, const GPtrArray *cases);
