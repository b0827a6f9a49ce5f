#include "reporters/figures.h"

#include "gate/base/list.h"
#include "reporters/phrase.h"

#include <math.h>

enum { SPARKLINE_LENGTH = 12 };

/* A sparkline spans at least this share of its level, so that a steady history looks steady. */
static const double SPARKLINE_SPAN = 0.05;

Rate figure_throughput(const Case *c)
{
    double seconds = c->primary.sides[SIDE_HEAD].median / 1e9;

    if (!g_str_equal(c->primary.unit, "ns") || !(seconds > 0))
        return (Rate){NAN, ""};
    if (c->flops > 0)
        return (Rate){c->flops / seconds, "FLOP/s"};
    if (c->bytes > 0)
        return (Rate){c->bytes / seconds, "B/s"};
    return c->items > 0 ? (Rate){c->items / seconds, "items/s"} : (Rate){NAN, ""};
}

double figure_head_median(const Case *c, const char *metric)
{
    const Metric *found = case_find_metric(c, metric);
    return found ? found->sides[SIDE_HEAD].median : NAN;
}

double figure_hidden_slowdown(const Case *c)
{
    double bound = case_deciding_metric(c)->interval[1];
    return isnan(bound) ? INFINITY : bound;
}

bool figure_significant(const Metric *metric)
{
    return metric->interval[0] > 0 || metric->interval[1] < 0 ||
           metric->verdict == VERDICT_REGRESSED || metric->verdict == VERDICT_IMPROVED ||
           (metric->exact && fabs(metric->change) > 0);
}

char *figure_change(const Metric *metric)
{
    if (isnan(metric->change) || figure_significant(metric))
        return phrase_format("{c}", metric->change);
    return g_strdup("~");
}

char *figure_interval(const double interval[2])
{
    if (isnan(interval[0]) || isnan(interval[1]) || (isinf(interval[1]) && interval[0] <= -1))
        return g_strdup("");
    return phrase_format("{c} to {c}", interval[0], interval[1]);
}

char *figure_sparkline(const GArray *history)
{
    static const char *const BARS[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    unsigned length = MIN(history->len, SPARKLINE_LENGTH);
    double levels[SPARKLINE_LENGTH] = {0};
    double low = INFINITY;
    double high = -INFINITY;

    /* Each bar is the mean of an equal share of the history. */
    for (unsigned bar = 0; bar < length; bar++) {
        size_t first = (size_t)bar * history->len / length;
        size_t end = (size_t)(bar + 1) * history->len / length;
        for (size_t i = first; i < end; i++)
            levels[bar] += doubles(history)[i] / (double)(end - first);
        low = fmin(low, levels[bar]);
        high = fmax(high, levels[bar]);
    }

    GString *line = g_string_new(NULL);
    double span = fmax(high - low, SPARKLINE_SPAN * fabs(high));
    for (unsigned bar = 0; length > 1 && bar < length; bar++)
        g_string_append(line, BARS[(int)fmin(7, fmax(0, 8 * (levels[bar] - low) / span))]);
    return g_string_free(line, FALSE);
}

char *figure_revision(const Revision *revision)
{
    if (revision->label && revision->commit)
        return phrase_format("{t} at {h}", revision->label, revision->commit);
    if (revision->commit)
        return phrase_format("{h}", revision->commit);
    return revision->label ? phrase_format("{t}", revision->label) : NULL;
}

Tone figure_tone(Verdict verdict)
{
    switch (verdict) {
    case VERDICT_REGRESSED:
    case VERDICT_FAILED:
        return TONE_BAD;
    case VERDICT_INCONCLUSIVE:
    case VERDICT_ACCEPTED:
        return TONE_DOUBT;
    case VERDICT_IMPROVED:
        return TONE_GOOD;
    case VERDICT_UNCHANGED:
        return TONE_QUIET;
    default:
        return TONE_PLAIN;
    }
}

/* Orders the cases of one verdict. Those with none to speak of keep the suite's order. */
static double weight(const Case *c)
{
    if (c->verdict == VERDICT_INCONCLUSIVE)
        return figure_hidden_slowdown(c);
    if (figure_tone(c->verdict) == TONE_PLAIN || c->verdict == VERDICT_UNCHANGED)
        return c->baseline && c->baseline->verdict == VERDICT_REGRESSED;
    return fmax(0, fabs(case_deciding_metric(c)->change));
}

static unsigned rank(const Case *c)
{
    return c->verdict == VERDICT_NONE ? VERDICT_COUNT : c->verdict;
}

static int compare_importance(const void *left, const void *right)
{
    const Case *a = *(const Case *const *)left;
    const Case *b = *(const Case *const *)right;

    if (rank(a) != rank(b))
        return rank(a) < rank(b) ? -1 : 1;
    if (a->ungated != b->ungated)
        return a->ungated ? 1 : -1;
    return (weight(a) < weight(b)) - (weight(a) > weight(b));
}

GPtrArray *figure_ranked_cases(const Result *result)
{
    GPtrArray *ranked = g_ptr_array_copy(result->cases, NULL, NULL);
    g_ptr_array_sort(ranked, compare_importance);
    return ranked;
}
