/* What reports derive from a case, so that all of them agree. */
#pragma once

#include "gate/model/result.h"
#include "reporters/table.h"

typedef struct {
    double value; /* NAN where the case declares no work */
    const char *unit;
} Rate;

/* At the head: of flops if the case declares them, else of bytes, else of items. */
Rate figure_throughput(const Case *c);

/* The median of a named metric at the head, or NAN. */
double figure_head_median(const Case *c, const char *metric);

/* The largest slowdown that an inconclusive case leaves open; infinite when nothing bounds it. */
double figure_hidden_slowdown(const Case *c);

/* Whether the data tells the change apart from none. */
bool figure_significant(const Metric *metric);

/* Phrases. A change that is not significant is "~". */
char *figure_change(const Metric *metric);
char *figure_interval(const double interval[2]);
char *figure_sparkline(const GArray *history);
char *figure_revision(const Revision *revision);

Tone figure_tone(Verdict verdict);

/* The result's cases, the most important first. The array does not own them. */
GPtrArray *figure_ranked_cases(const Result *result);
