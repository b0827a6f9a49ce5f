#include "gate/run/compare_case.h"

#include "gate/base/list.h"
#include "gate/judge/verdict.h"

#include <math.h>

/* The standard deviation of what rounding to a whole number loses. */
static const double ROUNDING_ERROR = 0.29;

static void fill_side(Samples *samples, const Series *series)
{
    samples->median = series_quantile(series, 0.5);
    samples->p95 = series->samples->len > 1 ? series_quantile(series, 0.95) : NAN;
    series_run_medians(series, samples->rounds);
}

/* A side's series for the metric, unless it is empty or in an unrelated unit. */
static const Series *series_of(const Entry *entry, const Metric *metric)
{
    const Series *series = entry ? entry_find_series(entry, metric->name) : NULL;
    return series && series->samples->len && g_str_equal(series->unit, metric->unit) ? series
                                                                                     : NULL;
}

static void fill_metrics(Case *c, const Entry *shown, const Entry *const entries[SIDE_COUNT])
{
    FOR_EACH (const Series, series, shown->series) {
        if (series->samples->len == 0)
            continue;
        Metric *metric = case_metric(c, series->name, series->unit, series->better);
        FOR_EACH_SIDE (side) {
            const Series *own = series_of(entries[side], metric);
            if (own)
                fill_side(&metric->sides[side], own);
        }
    }
}

static void conclude_against_base(Case *c, const Entry *base)
{
    if (!base)
        case_conclude(c, VERDICT_NEW, "only the new results have it");
    else if (base->verdict != VERDICT_NONE)
        case_conclude(c, VERDICT_INCONCLUSIVE, "%s in the old results: %s",
                      verdict_words[base->verdict], base->reason);
    else if (!entry_primary(base))
        case_conclude(c, VERDICT_INCONCLUSIVE, "the old results have no valid value");
    else if (!series_of(base, &c->primary))
        case_conclude(c, VERDICT_INCONCLUSIVE, "the units are unrelated: '%s' before, and '%s' now",
                      entry_primary(base)->unit, c->primary.unit);
}

Case *compare_case_new(const Entry *const entries[SIDE_COUNT], bool has_base)
{
    const Entry *head = entries[SIDE_HEAD];
    const Entry *shown =
        head && (head->series->len || !entries[SIDE_BASE]) ? head : entries[SIDE_BASE];
    Case *c = entry_case(shown, NULL);

    fill_metrics(c, shown, entries);
    if (!head)
        case_conclude(c, VERDICT_REMOVED, "only the old results have it");
    else if (head->verdict != VERDICT_NONE)
        case_conclude(c, head->verdict, "%s", head->reason);
    else if (!entry_primary(head))
        case_conclude(c, has_base ? VERDICT_INCONCLUSIVE : VERDICT_SKIPPED,
                      "it has no valid value");
    else if (has_base)
        conclude_against_base(c, entries[SIDE_BASE]);
    return c;
}

bool compare_case_has_runs(const Case *c)
{
    return metric_pairs(&c->primary) >= 2;
}

static bool is_constant(const Series *series)
{
    for (unsigned i = 1; i < series->samples->len; i++)
        if (doubles(series->samples)[i] != doubles(series->samples)[0])
            return false;
    return true;
}

static Location locate(const Series *series, const Samples *samples)
{
    const GArray *runs = samples->rounds;
    Location location = {samples->median, series->standard_error / samples->median,
                         series->count - 1};

    if (is_constant(series) && series_can_be_zero(series) &&
        (series->exact || series->counted || series->samples->len >= 2))
        return (Location){samples->median, 0, INFINITY};
    if (runs->len >= 2)
        location = unpaired_locate_runs(doubles(runs), runs->len);
    else if (series->samples->len >= 2)
        location = unpaired_locate_samples(doubles(series->samples), series->samples->len);
    if (!(location.centre > 0))
        return (Location){samples->median, NAN, NAN};

    /* Some harnesses print whole nanoseconds, which turns 1.4 against 1.6 into 1 against 2. */
    if (g_str_equal(series->unit, "ns") && samples->median == round(samples->median))
        location.error = hypot(location.error, ROUNDING_ERROR / samples->median);
    return location;
}

/* Returns why the metric cannot be judged, or NULL. */
static const char *judge_metric(Metric *metric, const Entry *const entries[SIDE_COUNT],
                                double threshold, UnpairedTest *test)
{
    Location sides[SIDE_COUNT];

    FOR_EACH_SIDE (side) {
        const Series *series = series_of(entries[side], metric);
        if (!series)
            return "is missing on one side";
        if (metric->sides[side].median == 0 && !series_can_be_zero(series))
            return "is 0, which no measurement can be; was the work optimised away?";
        sides[side] = locate(series, &metric->sides[side]);
    }

    const Location *base = &sides[SIDE_BASE];
    const Location *head = &sides[SIDE_HEAD];
    double ratio = verdict_log_ratio(base->centre, head->centre, metric->better);
    if (isnan(ratio))
        return "is negative, and so has no ratio";
    if (base->centre == 0 && head->centre == 0)
        sides[SIDE_BASE].error = sides[SIDE_HEAD].error = 0;

    Estimate estimate = unpaired_estimate(test, base, head, ratio);
    verdict_of_metric(metric, &estimate, threshold);
    metric->exact = base->error == 0 && head->error == 0;
    if (metric->exact && metric->verdict == VERDICT_INCONCLUSIVE)
        metric->verdict = VERDICT_UNCHANGED;
    if (isnan(base->error + head->error))
        return "has a single sample with no spread; repeat the benchmark, or use `perfgate check`";
    return NULL;
}

void compare_case_judge(Case *c, const Entry *const entries[SIDE_COUNT], UnpairedTest *test)
{
    g_autofree char *reason = NULL;
    Metric *metric = NULL;

    for (unsigned i = 0; (metric = case_metric_at(c, i)); i++) {
        const char *obstacle = judge_metric(metric, entries, c->threshold, test);
        if (obstacle && metric->gated && !reason)
            reason = g_strdup_printf("its %s %s", metric->name, obstacle);
    }
    verdict_of_case(c);
    if (c->verdict == VERDICT_INCONCLUSIVE)
        case_conclude(c, VERDICT_INCONCLUSIVE, "%s",
                      reason ? reason : "its samples are too few, or too far apart, to tell");
}
