/* From an estimate to a verdict. Estimates are log ratios; thresholds and changes are fractions. */
#pragma once

#include "gate/model/case.h"
#include "gate/stats/paired.h"

/* "Unchanged" rules out a slowdown this far above the threshold. */
#define VERDICT_MARGIN 0.03

/* The promise: where nothing is slower than its threshold, so many runs fail at most. */
#define VERDICT_ERROR_RATE 0.01

/* The log of the head's cost over the base's. 0 against 0 is no change, and anything against 0 is
 * as large as a change can be. NAN for a negative value. */
double verdict_log_ratio(double base, double head, Better better);

/* Sets the metric's change, interval and verdict. */
void verdict_of_metric(Metric *metric, const Estimate *estimate, double threshold);

/* Sets the case's verdict to the worst among its gated metrics. */
void verdict_of_case(Case *c);

/* Sets each side's median and p95 from its rounds. */
void verdict_summarise(Metric *metric);
