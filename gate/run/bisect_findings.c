#include "gate/run/bisect_findings.h"

#include "gate/base/list.h"
#include "gate/base/units.h"

#include <math.h>

static const char *commit_at(const WitnessLine *line, unsigned position)
{
    return line->commits->pdata[position];
}

static void fill_effect(Effect *effect, const Curve *curve, const Reading *reading)
{
    const Quarry *quarry = curve->owner;

    *effect =
        (Effect){g_strdup(quarry->name),
                 g_strdup(quarry->metric),
                 reading->change,
                 {reading->interval[0], reading->interval[1]},
                 quarry->whole > 0 ? fmin(level_of(reading->change) / quarry->whole, 1) : NAN};
}

static char *explain_candidates(const WitnessLine *line, const Piece *step)
{
    g_autoptr(GPtrArray) reasons = g_ptr_array_new_with_free_func(g_free);
    unsigned untried = 0;

    for (unsigned i = step->from + 1; i < step->to; i++) {
        const char *reason = g_hash_table_lookup(line->reasons, commit_at(line, i));
        untried += !reason;
        if (reason)
            texts_add_once(reasons, g_strdup(reason));
    }
    g_ptr_array_add(reasons, NULL);

    g_autofree char *joined = g_strjoinv(", or ", (char **)reasons->pdata);
    unsigned count = step->to - step->from - 1;
    if (untried > 0)
        return g_strdup_printf("of the %u before the last, %u were tried, and each %s", count,
                               count - untried, joined);
    return g_strdup_printf("%s %s", count == 1 ? "the first" : "each before the last", joined);
}

static bool describe_commits(Repo *repo, Culprit *culprit, GError **error)
{
    const char *last = culprit->candidates->pdata[culprit->candidates->len - 1];
    g_autoptr(Commit) commit = repo_commit(repo, last, error);
    g_autoptr(Snapshot) old = commit ? snapshot_take(repo, culprit->parent, error) : NULL;
    g_autoptr(Snapshot) new = old ? snapshot_take(repo, last, error) : NULL;
    g_autoptr(GPtrArray) paths = new ? snapshot_changed_paths(old, new, error) : NULL;
    if (!paths)
        return false;

    culprit->file_count = paths->len;
    for (unsigned i = 0; i < MIN(paths->len, CULPRIT_FILE_LIMIT); i++)
        g_ptr_array_add(culprit->files, g_strdup(paths->pdata[i]));
    if (culprit->candidates->len == 1) {
        culprit->author = g_strdup(commit->author);
        culprit->subject = g_strdup(commit->subject);
    }
    return true;
}

static bool add_step(const WitnessLine *line, const Curve *curve, const Piece *step,
                     GPtrArray *list, GError **error)
{
    Culprit *culprit = schema_new(&culprit_schema);
    Effect *effect = schema_new(&effect_schema);
    unsigned known = list->len;

    fill_effect(effect, curve, &step->reading);
    culprit_add_effect(culprit, effect);
    culprit->parent = g_strdup(commit_at(line, step->from));
    for (unsigned i = step->from + 1; i <= step->to; i++)
        g_ptr_array_add(culprit->candidates, g_strdup(commit_at(line, i)));
    if (culprit->candidates->len > 1)
        culprit->reason = explain_candidates(line, step);

    culprits_add(list, culprit);
    return list->len == known || describe_commits(line->witness->session->repo, culprit, error);
}

bool findings_add_culprits(const WitnessLine *line, const Curve *curve, GPtrArray *culprits,
                           GError **error)
{
    Quarry *quarry = curve->owner;

    FOR_EACH (const Piece, piece, curve->pieces) {
        g_autofree char *change = units_format_change(piece->reading.change);
        if (piece->state == PIECE_GAIN || piece->state == PIECE_UNDONE)
            result_note(line->witness->session->result, "%.10s changed %s by %s%s.",
                        commit_at(line, piece->to), quarry->name, change,
                        piece->state == PIECE_UNDONE ? ", which a later commit took back" : "");
        if (piece->state != PIECE_CULPRIT)
            continue;

        quarry->upheld = true;
        if (!add_step(line, curve, piece, culprits, error))
            return false;
    }
    return true;
}

static int larger_first(const void *a, const void *b)
{
    double x = (*(const Piece *const *)a)->reading.change;
    double y = (*(const Piece *const *)b)->reading.change;

    return (x < y) - (x > y);
}

static GPtrArray *steps_within(const Curve *curve, const Rise *rise)
{
    GPtrArray *steps = g_ptr_array_new();

    FOR_EACH (Piece, piece, curve->pieces)
        if (piece->state == PIECE_MISS && piece->from >= rise->from && piece->to <= rise->to &&
            piece->reading.change > 0)
            g_ptr_array_add(steps, piece);
    g_ptr_array_sort(steps, larger_first);
    return steps;
}

static bool add_slope(const WitnessLine *line, const Curve *curve, const Rise *rise, GError **error)
{
    g_autoptr(GPtrArray) steps = steps_within(curve, rise);
    Slope *slope = schema_new(&slope_schema);

    g_ptr_array_add(line->witness->session->result->bisection.slopes, slope);
    slope->from = g_strdup(commit_at(line, rise->from));
    slope->to = g_strdup(commit_at(line, rise->to));
    slope->commits = rise->to - rise->from;
    fill_effect(&slope->effect, curve, &rise->reading);
    FOR_EACH (const Piece, step, steps)
        if (!add_step(line, curve, step, slope->steps, error))
            return false;
    return true;
}

static void warn_unexplained(const WitnessLine *line, const Curve *curve, const Rise *rise)
{
    const Quarry *quarry = curve->owner;
    g_autoptr(GPtrArray) steps = steps_within(curve, rise);
    g_autofree char *change = units_format_change(rise->reading.change);
    g_autoptr(GString) sentence = g_string_new(NULL);

    g_string_printf(sentence, "%s changed by %s from %.10s to %.10s, and no commit is confirmed.",
                    quarry->name, change, commit_at(line, rise->from), commit_at(line, rise->to));
    if (steps->len > 0) {
        const Piece *step = steps->pdata[0];
        g_autofree char *size = units_format_change(step->reading.change);
        g_string_append_printf(sentence, " The largest step found is %s, at %.10s.", size,
                               commit_at(line, step->to));
    }
    result_warn(line->witness->session->result,
                "%s A lower --threshold or a larger --budget may settle it.", sentence->str);
}

static Trail *trail_of(const WitnessLine *line, const Curve *curve)
{
    g_autofree double *levels = curve_levels(curve);
    Trail *trail = schema_new(&trail_schema);

    trail->name = g_strdup(((const Quarry *)curve->owner)->name);
    for (unsigned i = 0; i < curve->length; i++)
        if (!isnan(levels[i]) || curve->unusable[i]) {
            TrailPoint point = {g_strdup(commit_at(line, i)), i, expm1(levels[i])};
            g_ptr_array_add(trail->points, g_memdup2(&point, sizeof point));
        }
    return trail;
}

bool findings_add_course(const WitnessLine *line, const Curve *curve, GError **error)
{
    Result *result = line->witness->session->result;
    Quarry *quarry = curve->owner;

    if (isnan(curve->whole.change)) {
        result_warn(result, "%s is not bisected: it cannot be measured at both %.10s and %.10s.",
                    quarry->name, commit_at(line, 0), commit_at(line, curve->length - 1));
        return true;
    }

    g_ptr_array_add(result->bisection.trails, trail_of(line, curve));
    FOR_EACH (const Rise, rise, curve->rises) {
        quarry->upheld = true;
        if (!rise->gradual)
            warn_unexplained(line, curve, rise);
        else if (!add_slope(line, curve, rise, error))
            return false;
    }
    return true;
}
