#include "gate/measure/observe.h"

#include "gate/base/list.h"
#include "gate/stats/paired.h"

#include <math.h>

/* With fewer samples in a process, their 95th percentile says nothing. */
enum { FEWEST_SAMPLES_FOR_P95 = 5 };

const char *observe_name(const Trial *trial)
{
    return trial->c->name + strlen(trial->c->suite) + 1;
}

void observe_check(Trial *trial, Side side, const Entry *entry)
{
    const Series *primary = entry_primary(entry);
    const Metric *expected = &trial->c->primary;

    if (entry->verdict != VERDICT_NONE)
        trial_stop(trial, side, entry->verdict, "%s", entry->reason);
    else if (!primary)
        trial_stop(trial, side, VERDICT_FAILED, "the harness gave no valid value");
    else if (!g_str_equal(primary->unit, expected->unit) ||
             !g_str_equal(primary->name, expected->name))
        trial_stop(trial, side, VERDICT_FAILED, "it gave %s in '%s', and not %s in '%s'",
                   primary->name, primary->unit, expected->name, expected->unit);
    else if (!series_can_be_zero(primary) && series_quantile(primary, 0.5) == 0)
        trial_stop(trial, side, primary->better == BETTER_HIGHER ? VERDICT_FAILED : VERDICT_SKIPPED,
                   "its %s is 0, which no measurement can be", primary->name);
}

static bool never_varied(const Metric *metric)
{
    FOR_EACH_SIDE (side) {
        const GArray *rounds = metric->sides[side].rounds;
        for (unsigned i = 1; i < rounds->len; i++)
            if (doubles(rounds)[i] != doubles(rounds)[0])
                return false;
    }
    return metric->sides[SIDE_HEAD].rounds->len >= PAIRED_FEWEST_ROUNDS;
}

static void add_quantile(Trial *trial, const Entry *const entries[SIDE_COUNT], const Series *model,
                         const char *name, double fraction)
{
    double values[SIDE_COUNT] = {NAN, NAN};

    FOR_EACH_SIDE (side) {
        if (!trial->runs[side])
            continue;
        const Series *series = entry_find_series(entries[side], model->name);
        if (!series || series->unit != model->unit || series->samples->len == 0)
            return;
        values[side] = series_quantile(series, fraction);
        if (values[side] == 0 && !series_can_be_zero(series))
            return;
    }

    Metric *metric = case_metric(trial->c, name, model->unit, model->better);
    metric_add_round(metric, values[SIDE_BASE], values[SIDE_HEAD]);
    metric->exact = model->exact || (series_can_be_zero(model) && never_varied(metric));
}

void observe_add_round(Trial *trial, const Entry *const entries[SIDE_COUNT])
{
    if (!trial->runs[SIDE_HEAD])
        return;

    const Entry *head = entries[SIDE_HEAD];
    const Series *primary = entry_primary(head);
    FOR_EACH (const Series, series, head->series)
        add_quantile(trial, entries, series, series->name, 0.5);
    if (trial->wants_p95 && primary->samples->len >= FEWEST_SAMPLES_FOR_P95 &&
        !entry_find_series(head, "p95"))
        add_quantile(trial, entries, primary, "p95", primary->better == BETTER_LOWER ? 0.95 : 0.05);
}
