#include "gate/run/layout.h"

#include "gate/base/list.h"
#include "gate/base/log.h"
#include "gate/base/text.h"
#include "gate/base/units.h"
#include "gate/run/measuring.h"

/* How far above the threshold a regression has to be to need no second look. */
static const double LAYOUT_REACH = 0.06;

/* The first measurement has kept the promise; this one only has to agree. */
static const double ERROR_RATE = 0.02;

static bool is_suspect(const Case *c, const Stage *stage)
{
    const Metric *metric = case_deciding_metric(c);
    return c->verdict == VERDICT_REGRESSED && g_str_equal(c->suite, stage->suite->name) &&
           !metric->exact && !g_str_equal(metric->unit, "B") &&
           metric->change < c->threshold + LAYOUT_REACH;
}

/* The second layout has its own bias, so half the threshold is agreement. */
static bool is_settled(const Case *c, G_GNUC_UNUSED void *data)
{
    const Metric *metric = NULL;
    bool refuted = true;

    for (unsigned i = 0; (metric = case_metric_at(c, i)); i++) {
        if (metric->gated && metric->interval[0] > c->threshold / 2)
            return true;
        refuted &= !metric->gated ||
                   (metric->interval[1] < c->threshold && metric->change < c->threshold / 2);
    }
    return refuted;
}

static void weigh(Case *c, const Case *second)
{
    const Metric *first_metric = case_deciding_metric(c);
    const Metric *metric = case_find_metric(second, first_metric->name);
    if (!metric || metric_pairs(metric) == 0) {
        case_note(c, "It could not be confirmed on a second code layout.");
        return;
    }
    if (metric->change > c->threshold / 2)
        return;

    g_autofree char *before = units_format_change(first_metric->change);
    g_autofree char *after = units_format_change(metric->change);
    case_conclude(c, VERDICT_INCONCLUSIVE,
                  "%s in one code layout and %s in another, so it depends "
                  "on where the code lies",
                  before, after);
}

static bool can_move(const Stage *stage, const Snapshot *const sides[SIDE_COUNT])
{
    FOR_EACH_SIDE (side)
        if (!stage->builds[side] || !stage->builds[side]->aligned || sides[side]->folder)
            return false;
    return true;
}

void layout_confirm(Session *session, const Snapshot *const sides[SIDE_COUNT], const Stage *stage,
                    const GPtrArray *cases, const Goal *goal)
{
    g_autoptr(GHashTable) suspects = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (Case, c, cases)
        if (is_suspect(c, stage))
            g_hash_table_insert(suspects, c->name, c);

    unsigned count = g_hash_table_size(suspects);
    if (count == 0 || !can_move(stage, sides))
        return;
    log_info("Confirming %u small regression%s on a second code layout", count, text_plural(count));

    g_autoptr(GError) error = NULL;
    g_autoptr(Stage) second = stage_open(session, sides, stage->suite, 1, &error);
    g_autoptr(GPtrArray) trials = g_ptr_array_new_with_free_func((GDestroyNotify)trial_free);
    if (second)
        FOR_EACH (Case, c, second->cases)
            if (g_hash_table_contains(suspects, c->name) && c->verdict != VERDICT_REMOVED)
                g_ptr_array_add(trials, stage_trial(second, c));

    Goal own = {.is_settled = is_settled,
                .data = goal->data,
                .error_rate = ERROR_RATE,
                .budget_s = goal->budget_s,
                .carried = goal->carried};
    if (!second || !measuring_run(session, trials, &own, &error)) {
        log_info("%s", error->message);
        result_note(session->result,
                    "Small regressions could not be confirmed on a second code layout.");
        return;
    }
    FOR_EACH (const Trial, trial, trials)
        weigh(g_hash_table_lookup(suspects, trial->c->name), trial->c);
}
