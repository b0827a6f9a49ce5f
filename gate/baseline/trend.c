#include "gate/baseline/trend.h"

#include "gate/base/list.h"
#include "gate/stats/steps.h"
#include "gate/stats/summary.h"

#include <math.h>

/* More than code layout moves an aligned build. */
static const double PROVEN_JUMP = 0.02;

/* Two chains of levels are joined by the medians of so many points. */
enum { JOINT_POINTS = 5 };

/* A cost of zero has a logarithm too, far below every other. */
static double finite_log(double value)
{
    return log(fmax(value, 1e-20));
}

/* One end of the interval of a point's level. A first refresh defines its level. */
static double level_bound(const RecordEntry *entry, int end)
{
    return entry->reference ? entry->interval[end] * entry->reference_level : entry->level;
}

/* Whether the paired rounds of two points prove that the cost changed between them. */
static bool jumps(const Point *before, const Point *after)
{
    const RecordEntry *old = &before->entry;
    const RecordEntry *new = &after->entry;

    return new->reference && (level_bound(new, 0) > level_bound(old, 1) * (1 + PROVEN_JUMP) ||
                              level_bound(old, 0) > level_bound(new, 1) * (1 + PROVEN_JUMP));
}

/* One build that strays and comes back is no step. */
static bool is_proven_step(const Point *const *points, size_t count, size_t at)
{
    return jumps(points[at - 1], points[at]) &&
           (at + 1 == count || !points[at + 1]->entry.reference ||
            jumps(points[at - 1], points[at + 1])) &&
           (at == 1 || !points[at - 1]->entry.reference || jumps(points[at - 2], points[at]));
}

GArray *trend_step_places(const double *values, const Point *const *points, size_t count)
{
    GArray *places = g_array_new(FALSE, FALSE, sizeof(size_t));
    g_autofree double *logs = g_new(double, count);
    g_autofree size_t *found = g_new(size_t, count);
    for (size_t i = 0; i < count; i++)
        logs[i] = finite_log(values[i]);

    for (size_t start = 0, end = 1; end <= count; end++) {
        if (end < count && !is_proven_step(points, count, end))
            continue;
        size_t found_count = steps_find(logs + start, end - start, found);
        for (size_t i = 0; i < found_count; i++)
            found[i] += start;
        g_array_append_vals(places, found, (unsigned)found_count);
        if (end < count)
            g_array_append_val(places, end);
        start = end;
    }
    return places;
}

static bool continues_chain(const Point *before, const Point *point)
{
    return point_is_measured(before) == point_is_measured(point) &&
           (!point_is_measured(point) || point->entry.reference);
}

/* On the scale of the point's own chain: a level, or an imported value. */
static double height(const Point *point, Better better)
{
    if (!point_is_measured(point))
        return point->entry.median;
    return better == BETTER_HIGHER ? 1 / point->entry.level : point->entry.level;
}

/* Levels start again at 1 after an import or a backfill. The chains are joined without a step,
 * unless one machine measured both ends. */
static void draw_curve(const Track *track, Better better, double *curve)
{
    size_t count = track->points->len;
    for (size_t i = 0; i < count; i++)
        curve[i] = height(track_point(track, i), better);

    const Point *newest = track_point(track, count - 1);
    double scale = newest->entry.median / curve[count - 1];
    for (size_t end = count, start = count - 1; end > 0; end = start--) {
        while (start > 0 &&
               continues_chain(track_point(track, start - 1), track_point(track, start)))
            start--;
        if (end < count) {
            const Point *last = track_point(track, end - 1);
            const Point *next = track_point(track, end);
            size_t left = MIN(JOINT_POINTS, end - start);
            scale = g_str_equal(last->run->name->setup, next->run->name->setup)
                        ? curve[end] / curve[end - 1] * last->entry.median / next->entry.median
                        : curve[end] / summary_median(curve + end - left, left);
        }
        for (size_t i = start; i < end; i++)
            curve[i] *= isfinite(scale) && scale > 0 ? scale : 1;
    }
}

static void describe_steps(const Point *const *points, const double *curve, size_t count,
                           Better better, GPtrArray *steps)
{
    g_autoptr(GArray) places = trend_step_places(curve, points, count);

    for (unsigned i = 0; i < places->len; i++) {
        const size_t *place = &g_array_index(places, size_t, i);
        double levels[2];
        steps_levels(curve, i > 0 ? place[-1] : 0, *place, i + 1 < places->len ? place[1] : count,
                     levels);
        if (levels[0] == levels[1])
            continue;

        Step *step = schema_new(&step_schema);
        step->commit = g_strdup(point_commit(points[*place]));
        step->previous = g_strdup(point_commit(points[*place - 1]));
        step->date = g_strdup(points[*place]->run->record->date);
        step->change =
            (better == BETTER_HIGHER ? levels[0] / levels[1] : levels[1] / levels[0]) - 1;
        step->before = levels[0];
        step->after = levels[1];
        step->point = (unsigned)*place;
        g_ptr_array_add(steps, step);
    }
}

/* Five digits are all that a chart can show, and keep a long history's file small. */
static double for_drawing(double value)
{
    double shift = value > 0 ? 4 - floor(log10(value)) : 0;
    double power = pow(10, fabs(shift));
    return shift > 0 ? round(value * power) / power : round(value / power) * power;
}

void trend_describe(const Track *track, Better better, const unsigned *places, Trend *trend,
                    GPtrArray *steps)
{
    unsigned count = track->points->len;
    g_autofree const Point **points = g_new0(const Point *, count);
    g_autofree double *curve = g_new0(double, count);
    bool paired = false;

    for (unsigned i = 0; i < count; i++) {
        points[i] = track_point(track, i);
        double place = places[points[i]->run->age];
        g_array_append_val(trend->runs, place);
        g_array_append_val(trend->values, points[i]->entry.median);
        paired |= point_is_measured(points[i]);
    }

    draw_curve(track, better, curve);
    describe_steps(points, curve, count, better, steps);
    for (unsigned i = 0; paired && i < count; i++) {
        double level = for_drawing(curve[i]);
        g_array_append_val(trend->levels, level);
    }
}
