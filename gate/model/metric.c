#include "gate/model/metric.h"

#include <math.h>

const char *const verdict_words[] = {"",         "regressed", "failed", "inconclusive",
                                     "accepted", "improved",  "new",    "removed",
                                     "skipped",  "unchanged", NULL};
const char *const better_words[] = {"lower", "higher", NULL};

static const Field samples_fields[] = {
    {FIELD(Samples, median, NUMBER)},
    {FIELD(Samples, p95, NUMBER)},
    {FIELD(Samples, rounds, NUMBERS)},
};
static const Schema samples_schema = {SCHEMA(Samples, samples_fields)};

static const Field metric_fields[] = {
    {FIELD_AS("metric", Metric, name, TEXT)},
    {FIELD(Metric, unit, TEXT, .required = true)},
    {FIELD(Metric, better, CHOICE, .words = better_words)},
    {FIELD(Metric, exact, FLAG)},
    {FIELD(Metric, gated, FLAG)},
    {FIELD_AS("finding", Metric, verdict, CHOICE, .words = verdict_words)},
    {FIELD(Metric, carried, NUMBER)},
    {FIELD(Metric, change, NUMBER)},
    {FIELD(Metric, interval, RANGE)},
    {FIELD_AS("head", Metric, sides[SIDE_HEAD], MEMBER, .schema = &samples_schema)},
    {FIELD_AS("base", Metric, sides[SIDE_BASE], MEMBER, .schema = &samples_schema)},
};
const Schema metric_schema = {SCHEMA(Metric, metric_fields)};

void metric_add_round(Metric *metric, double base, double head)
{
    if (!isnan(base))
        g_array_append_val(metric->sides[SIDE_BASE].rounds, base);
    if (!isnan(head))
        g_array_append_val(metric->sides[SIDE_HEAD].rounds, head);
}

unsigned metric_pairs(const Metric *metric)
{
    return MIN(metric->sides[SIDE_BASE].rounds->len, metric->sides[SIDE_HEAD].rounds->len);
}
