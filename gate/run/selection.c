#include "gate/run/selection.h"

#include "gate/base/list.h"
#include "gate/base/text.h"

static bool is_quick_check(const Session *session)
{
    return session->result->kind == RESULT_CHECK && !session->options->all;
}

static bool is_in_suite(const char *name, const SuiteConfig *suite)
{
    size_t length = strlen(suite->name);
    return g_str_has_prefix(name, suite->name) && (name[length] == '/' || name[length] == '\0');
}

/* Whether a glob, or a name, can match a case of the suite, going by its text before a wildcard. */
static bool can_match(const GPtrArray *globs, const SuiteConfig *suite)
{
    FOR_EACH (const char, glob, globs) {
        size_t literal = strcspn(glob, "*?");
        if (is_in_suite(glob, suite) || (glob[literal] && strncmp(glob, suite->name, literal) == 0))
            return true;
    }
    return false;
}

static const GPtrArray *wanted_globs(const Session *session, const Comparison *comparison)
{
    if (comparison->names)
        return comparison->names;
    if (session->options->filters->len > 0)
        return session->options->filters;
    return is_quick_check(session) && session->config->smoke->len > 0 ? session->config->smoke
                                                                      : NULL;
}

static bool paths_apply(const Session *session, const Comparison *comparison)
{
    const Snapshot *base = comparison->sides[SIDE_BASE];
    return !comparison->names && is_quick_check(session) && base && !base->folder &&
           !comparison->sides[SIDE_HEAD]->folder && !session->options->base_variables;
}

static bool is_touched(const SuiteConfig *suite, const GPtrArray *changed)
{
    FOR_EACH (const char, path, changed)
        if (snapshot_path_matches(suite->paths, path) ||
            snapshot_path_matches(suite->sources, path) || g_str_equal(path, CONFIG_FILE_NAME))
            return true;
    return false;
}

GPtrArray *selection_suites(Session *session, const Comparison *comparison, bool *skipped,
                            GError **error)
{
    const GPtrArray *globs = wanted_globs(session, comparison);
    g_autoptr(GPtrArray) suites = g_ptr_array_new();
    g_autoptr(GPtrArray) changed = NULL;

    FOR_EACH (SuiteConfig, suite, session->config->suites) {
        if (globs && !can_match(globs, suite))
            continue;
        if (suite->paths->len > 0 && paths_apply(session, comparison)) {
            if (!changed)
                changed = snapshot_changed_paths(comparison->sides[SIDE_BASE],
                                                 comparison->sides[SIDE_HEAD], error);
            if (!changed)
                return NULL;
            if (!is_touched(suite, changed)) {
                result_note(session->result,
                            "The suite %s was not measured: none of its paths changed.",
                            suite->name);
                *skipped = true;
                continue;
            }
        }
        g_ptr_array_add(suites, suite);
    }
    return g_steal_pointer(&suites);
}

/* A name is matched as it is, too, since it may hold a `*`. */
static bool matches(const char *glob, const Case *c)
{
    return g_str_equal(glob, c->name) || g_pattern_match_simple(glob, c->name);
}

/* Adds the names that a filter selects. It narrows `smoke` where the two overlap, and otherwise
 * reaches beyond it. */
static bool add_filter(const char *filter, const GPtrArray *smoke, const GPtrArray *listed,
                       GHashTable *names)
{
    bool found = false;

    FOR_EACH (const Case, c, listed)
        if (matches(filter, c) && (!smoke || text_matches_any(smoke, c->name))) {
            g_hash_table_add(names, c->name);
            found = true;
        }
    return found || (smoke && add_filter(filter, NULL, listed, names));
}

static bool add_selected(Session *session, const GPtrArray *listed, bool complete,
                         GHashTable *names, GError **error)
{
    const GPtrArray *filters = session->options->filters;
    const GPtrArray *smoke =
        is_quick_check(session) && session->config->smoke->len > 0 ? session->config->smoke : NULL;

    FOR_EACH (const char, filter, filters)
        if (!add_filter(filter, smoke, listed, names) && complete)
            return error_fail(
                error, "no case matches --filter '%s'; `perfgate list` prints the names", filter);
    if (filters->len > 0)
        return true;

    FOR_EACH (const Case, c, listed)
        if (!smoke || text_matches_any(smoke, c->name))
            g_hash_table_add(names, c->name);
    if (complete && g_hash_table_size(names) == 0)
        return error_fail(error, "no case matches `smoke`; `perfgate list` prints the names");
    if (smoke)
        result_note(session->result,
                    "Only the smoke cases were measured; --all measures every case.");
    return true;
}

GPtrArray *selection_cases(Session *session, const Comparison *comparison, const GPtrArray *listed,
                           bool complete, GError **error)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);

    if (comparison->names) {
        FOR_EACH (char, name, comparison->names)
            g_hash_table_add(names, name);
    } else if (!add_selected(session, listed, complete, names, error)) {
        return NULL;
    }

    GPtrArray *selected = g_ptr_array_new();
    FOR_EACH (Case, c, listed)
        if (g_hash_table_contains(names, c->name))
            g_ptr_array_add(selected, c);
    return selected;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp((*(Case *const *)a)->name, (*(Case *const *)b)->name);
}

GPtrArray *selection_shard(const Session *session, const Comparison *comparison,
                           const GPtrArray *selected)
{
    const Shard *shard = &session->options->shard;
    g_autoptr(GPtrArray) all = g_ptr_array_copy((GPtrArray *)selected, NULL, NULL);
    if (comparison->names || shard->count == 0)
        return g_steal_pointer(&all);

    /* By name, as programs may list in any order. A removed case takes no turn: a machine whose
     * base does not build would not know of it, and would deal the others differently. */
    GPtrArray *own = g_ptr_array_new();
    unsigned dealt = 0;
    g_ptr_array_sort(all, compare_names);
    FOR_EACH (Case, c, all)
        if ((c->verdict == VERDICT_REMOVED ? 0 : dealt++ % shard->count) == shard->index - 1)
            g_ptr_array_add(own, c);
    return own;
}
