#include "gate/run/vigil.h"

#include "gate/base/list.h"
#include "gate/base/log.h"
#include "gate/base/text.h"
#include "gate/repo/history.h"
#include "gate/run/comparison.h"

#include <math.h>

/* A stored ratio has to be finer than a verdict. */
enum { ROUNDS_FOR_A_RATIO = 40 };

static double carried(const Case *c, const Metric *metric, void *data)
{
    const Watch *watch = g_hash_table_lookup(((Vigil *)data)->by_name, c->name);
    return anchor_carried(watch->anchor, c, metric);
}

/* A case that has to be measured again gets its share again, however little is left. */
static double budget_s(const Vigil *vigil, unsigned cases)
{
    double share_s = session_budget_s(vigil->session) * cases / vigil->watches->len;
    double left_s = vigil->budget_end_s - vigil->session->result->measured_s;
    double part = vigil->unmeasured >= cases ? (double)cases / vigil->unmeasured : 0.25;

    return fmax(share_s, left_s * part);
}

static Snapshot *snapshot_of(Repo *repo, const char *commit, GError **error)
{
    return history_fetch(repo, commit, 1, error) ? snapshot_take(repo, commit, error) : NULL;
}

static GPtrArray *run_comparison(Vigil *vigil, Comparison *comparison, const char *base,
                                 const char *head, GError **error)
{
    Repo *repo = vigil->session->repo;
    g_autoptr(GError) absence = NULL;
    g_autoptr(Snapshot) old = base ? snapshot_of(repo, base, &absence) : NULL;
    /* To a shallow clone, a commit that is gone looks like a network that is down. */
    if (absence && history_is_shallow(repo)) {
        g_propagate_error(error, g_steal_pointer(&absence));
        return NULL;
    }

    bool is_own = g_str_equal(head, vigil->head->commit);
    g_autoptr(Snapshot) new = is_own ? NULL : snapshot_of(repo, head, error);
    if (!is_own && !new)
        return NULL;

    unsigned count = comparison->names->len;
    if (old)
        log_info("Measuring %u case%s: %.10s against %.10s", count, text_plural(count), head, base);
    else
        log_info("Measuring %u case%s at %.10s", count, text_plural(count), head);
    comparison->sides[SIDE_HEAD] = is_own ? vigil->head : new;
    comparison->sides[SIDE_BASE] = old;
    GPtrArray *cases = comparison_run(vigil->session, comparison, error);
    for (unsigned i = 0; cases && absence && i < cases->len; i++)
        if (((Case *)cases->pdata[i])->verdict == VERDICT_NONE)
            case_conclude(cases->pdata[i], VERDICT_INCONCLUSIVE, "the commit has vanished");
    return cases;
}

static void set_aside(Watch *watch, Case *c)
{
    g_clear_pointer(&watch->aside, case_free);
    watch->aside = c;
}

void vigil_compare(Vigil *vigil, const GPtrArray *watches, const char *base, const char *head,
                   bool carrying, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    FOR_EACH (Watch, watch, watches) {
        g_ptr_array_add(names, watch->c->name);
        set_aside(watch, NULL);
    }

    Comparison comparison = {.names = names,
                             .goal = {.data = vigil,
                                      .error_rate = vigil->error_rate,
                                      .budget_s = budget_s(vigil, watches->len),
                                      .carried = carrying ? carried : NULL,
                                      .min_rounds = base ? ROUNDS_FOR_A_RATIO : 0}};
    g_autoptr(GError) problem = NULL;
    g_autoptr(GPtrArray) cases = run_comparison(vigil, &comparison, base, head, &problem);
    vigil->unmeasured -= MIN(vigil->unmeasured, watches->len);
    while (cases && cases->len > 0) {
        Case *c = g_ptr_array_steal_index(cases, cases->len - 1);
        set_aside(g_hash_table_lookup(vigil->by_name, c->name), c);
    }

    Policy policy = session_policy(vigil->session);
    const char *why = problem ? problem->message : "the commit does not have it";
    FOR_EACH (Watch, watch, watches)
        if (!watch->aside) {
            watch->aside = case_new(watch->c->suite, watch->c->name);
            policy_apply(&policy, watch->aside);
            case_conclude(watch->aside, VERDICT_INCONCLUSIVE, "%.*s", (int)strcspn(why, "\n"), why);
        }
    if (problem)
        g_propagate_error(error, g_steal_pointer(&problem));
}

static int largest_first(const void *a, const void *b)
{
    return (int)(*(GPtrArray *const *)b)->len - (int)(*(GPtrArray *const *)a)->len;
}

GPtrArray *vigil_group(const GPtrArray *watches, const char *(*key)(const Watch *))
{
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_key = g_hash_table_new(g_str_hash, g_str_equal);

    FOR_EACH (Watch, watch, watches) {
        const char *own = key(watch) ? key(watch) : "";
        GPtrArray *group = g_hash_table_lookup(by_key, own);
        if (!group) {
            group = g_ptr_array_new();
            g_ptr_array_add(groups, group);
            g_hash_table_insert(by_key, (char *)own, group);
        }
        g_ptr_array_add(group, watch);
    }
    g_ptr_array_sort(groups, largest_first);
    return groups;
}

const char *watch_reference(const Watch *watch)
{
    return watch->anchor->reference;
}

void vigil_compare_with_references(Vigil *vigil, const GPtrArray *watches, const char *commit)
{
    g_autoptr(GPtrArray) groups = vigil_group(watches, watch_reference);

    FOR_EACH (const GPtrArray, group, groups) {
        g_autoptr(GError) error = NULL;
        const char *reference = watch_reference(group->pdata[0]);
        /* Only the head has to build. */
        vigil_compare(vigil, group, reference, commit, reference != NULL, &error);
        if (error && (!error_is(error, ERROR_BUILD) || g_str_equal(commit, vigil->head->commit)))
            result_add_trouble(vigil->session->result, error->message);
    }
}

void vigil_measure_head(Vigil *vigil, const GPtrArray *watches)
{
    vigil_compare_with_references(vigil, watches, vigil->head->commit);
    FOR_EACH (Watch, watch, watches) {
        case_free(watch->c);
        watch->c = g_steal_pointer(&watch->aside);
    }
}
