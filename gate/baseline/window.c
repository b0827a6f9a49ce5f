#include "gate/baseline/window.h"

#include "gate/base/list.h"
#include "gate/baseline/trend.h"
#include "gate/judge/verdict.h"
#include "gate/stats/student.h"
#include "gate/stats/summary.h"

#include <math.h>

/* Runs on shared machines have heavier tails than the test assumes, so that even one case is
 * tested as strictly as if it were one of these. */
enum { FEWEST_TESTS = 20 };

typedef struct {
    double strict; /* at the error rate */
    double likely; /* at 95% */
} Critical;

WindowTest *window_test_new(unsigned size, unsigned tests)
{
    WindowTest *test = g_new(WindowTest, 1);
    *test = (WindowTest){size, VERDICT_ERROR_RATE / MAX(tests, FEWEST_TESTS),
                         g_array_new(FALSE, TRUE, sizeof(Critical))};
    return test;
}

void window_test_free(WindowTest *test)
{
    g_array_unref(test->critical);
    g_free(test);
}

static Critical critical_for(WindowTest *test, unsigned runs)
{
    g_array_set_size(test->critical, MAX(test->critical->len, runs + 1));
    Critical *critical = &g_array_index(test->critical, Critical, runs);

    if (critical->strict == 0)
        *critical = (Critical){student_critical(test->error_rate, runs - 1),
                               student_critical(0.05, runs - 1)};
    return *critical;
}

/* The age of the oldest run that the case's last waiver covers. */
static unsigned oldest_age(const Track *primary)
{
    if (!primary || primary->marks->len == 0)
        return G_MAXUINT;

    const Mark *mark = &g_array_index(primary->marks, Mark, primary->marks->len - 1);
    size_t first = track_first_waived(primary, mark);
    return first < primary->points->len ? track_point(primary, first)->run->age : mark->run->age;
}

/* Appends the window's values, oldest first. True when a step or a waiver cut it short. */
static bool gather(const Track *track, const char *setup, unsigned oldest, unsigned size,
                   GArray *values)
{
    g_autoptr(GPtrArray) points = g_ptr_array_new();
    bool cut = false;

    for (size_t i = track->points->len; i-- > 0 && points->len < size && !cut;) {
        const Point *point = track_point(track, i);
        cut = point->run->age > oldest;
        if (!cut && g_str_equal(point->run->name->setup, setup)) {
            g_ptr_array_insert(points, 0, (Point *)point);
            g_array_prepend_val(values, point->entry.median);
        }
    }

    g_autoptr(GArray) places =
        trend_step_places(doubles(values), (const Point *const *)points->pdata, points->len);
    if (places->len > 0)
        g_array_remove_range(values, 0, (unsigned)g_array_index(places, size_t, places->len - 1));
    return cut || places->len > 0;
}

static void test_against(Standing *standing, Critical critical, const Metric *metric,
                         double threshold)
{
    unsigned runs = standing->runs;
    g_autofree double *costs = g_new(double, runs);
    for (unsigned i = 0; i < runs; i++)
        costs[i] =
            verdict_log_ratio(standing->median, doubles(standing->history)[i], metric->better);

    double centre = summary_mean(costs, runs);
    double spread = summary_deviation(costs, runs) * sqrt(1 + 1.0 / runs);
    double reach = critical.strict * spread;
    double worse = metric->better == BETTER_LOWER ? 1 : -1;
    standing->band[0] = standing->median * exp(worse * centre - reach);
    standing->band[1] = standing->median * exp(worse * centre + reach);
    standing->limit = standing->median * exp(worse * (centre + reach + log1p(threshold)));

    double cost =
        verdict_log_ratio(standing->median, metric->sides[SIDE_HEAD].median, metric->better);
    if (isnan(cost))
        return;

    Metric judged = {0};
    Estimate estimate = {.centre = cost - centre,
                         .low = cost - centre - reach,
                         .high = cost - centre + reach,
                         .worst = cost - centre + critical.likely * spread};
    verdict_of_metric(&judged, &estimate, threshold);
    standing->verdict = judged.verdict;
    standing->change = judged.change;
    memcpy(standing->interval, judged.interval, sizeof judged.interval);
}

void window_judge(WindowTest *test, const Track *track, const Track *primary, const char *setup,
                  const Metric *metric, double threshold, Standing *standing)
{
    bool comparable = track && g_str_equal(track_point(track, 0)->entry.unit, metric->unit);
    bool cut =
        comparable && gather(track, setup, oldest_age(primary), test->size, standing->history);
    unsigned runs = standing->history->len;
    unsigned needed = CLAMP(test->size, 2, WINDOW_FEWEST_RUNS);
    double head = metric->sides[SIDE_HEAD].median;

    standing->runs = runs;
    standing->median = summary_median(doubles(standing->history), runs);
    if (runs >= needed) {
        test_against(standing, critical_for(test, runs), metric, threshold);
        return;
    }

    if (runs > 0 || cut)
        standing->reason = g_strdup_printf("too few records: %u%s, and the test needs %u", runs,
                                           cut ? " since the case's last step" : "", needed);
    if (!isnan(head))
        standing->verdict = standing->reason ? VERDICT_INCONCLUSIVE : VERDICT_NEW;
    standing->change = expm1(verdict_log_ratio(standing->median, head, metric->better));
}
