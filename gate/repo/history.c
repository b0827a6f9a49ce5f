#include "gate/repo/history.h"

#include "gate/base/list.h"

enum { FIRST_DEPTH = 32, DEPTH_GROWTH = 4, DEPTH_LIMIT = 1 << 20 };

/* How many commits older than the whole range are read, in case some clock was wrong. */
enum { SKEW_ALLOWANCE = 20 };

typedef struct {
    char *id;
    Commit *commit; /* NULL while the clone lacks it */
    gint64 time;    /* of a lacking commit, its child's */
    bool hidden;    /* `from` reaches it */
    bool queued;
    bool listed;
    bool leads_to_from;
} Visit;

/* Reads back from both ends, newest first, until only what `from` reaches is left. */
typedef struct {
    Repo *repo;
    GHashTable *visits; /* id -> Visit */
    GSequence *queue;
    unsigned shown_in_queue;
    gint64 oldest_shown;
    unsigned depth;
    GError *fetch_error; /* after one failure, nothing more is fetched */
    GPtrArray *range;    /* Visit, parents first */
} Walk;

static void visit_free(void *data)
{
    Visit *visit = data;

    g_free(visit->id);
    commit_free(visit->commit);
    g_free(visit);
}

static void walk_free(Walk *walk)
{
    g_hash_table_unref(walk->visits);
    g_sequence_free(walk->queue);
    g_clear_error(&walk->fetch_error);
    g_ptr_array_unref(walk->range);
    g_free(walk);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Walk, walk_free)

/* Among equals, what is here comes before what would have to be fetched. */
static int newest_first(const void *a, const void *b, G_GNUC_UNUSED void *unused)
{
    const Visit *x = a;
    const Visit *y = b;

    return x->time != y->time ? (x->time > y->time ? -1 : 1) : !x->commit - !y->commit;
}

/* NULL past the last parent. */
static Visit *parent_of(const Walk *walk, const Visit *visit, unsigned index)
{
    const char *id = visit->commit ? visit->commit->parents[index] : NULL;
    return id ? g_hash_table_lookup(walk->visits, id) : NULL;
}

static void hide(Walk *walk, Visit *first)
{
    g_autoptr(GPtrArray) stack = g_ptr_array_new();

    for (g_ptr_array_add(stack, first); stack->len > 0;) {
        Visit *visit = g_ptr_array_steal_index(stack, stack->len - 1);
        if (visit->hidden)
            continue;

        visit->hidden = true;
        walk->shown_in_queue -= visit->queued;
        for (unsigned i = 0; !visit->queued && parent_of(walk, visit, i); i++)
            g_ptr_array_add(stack, parent_of(walk, visit, i));
    }
}

static Visit *reach(Walk *walk, const char *id, gint64 child_time, bool hidden)
{
    Visit *visit = g_hash_table_lookup(walk->visits, id);

    if (!visit) {
        visit = g_new(Visit, 1);
        *visit = (Visit){g_strdup(id), repo_commit(walk->repo, id, NULL), .queued = true};
        visit->time = visit->commit ? visit->commit->time : child_time;
        g_hash_table_insert(walk->visits, visit->id, visit);
        g_sequence_insert_sorted(walk->queue, visit, newest_first, NULL);
        walk->shown_in_queue++;
    }
    if (hidden)
        hide(walk, visit);
    return visit;
}

static void fetch(Walk *walk, Visit *visit)
{
    visit->commit = repo_commit(walk->repo, visit->id, NULL);
    if (visit->commit || walk->fetch_error ||
        !history_fetch(walk->repo, visit->id, walk->depth, &walk->fetch_error))
        return;

    walk->depth = MIN(walk->depth * DEPTH_GROWTH, DEPTH_LIMIT);
    visit->commit = repo_commit(walk->repo, visit->id, &walk->fetch_error);
}

static void read_back(Walk *walk)
{
    for (unsigned allowance = SKEW_ALLOWANCE; allowance > 0 && !g_sequence_is_empty(walk->queue);) {
        GSequenceIter *front = g_sequence_get_begin_iter(walk->queue);
        Visit *visit = g_sequence_get(front);
        bool matters = walk->shown_in_queue > 0 || visit->time >= walk->oldest_shown;

        g_sequence_remove(front);
        visit->queued = false;
        walk->shown_in_queue -= !visit->hidden;
        allowance -= !matters;
        if (!visit->commit && matters)
            fetch(walk, visit);
        if (!visit->commit)
            continue;

        if (!visit->hidden)
            walk->oldest_shown = MIN(walk->oldest_shown, visit->commit->time);
        for (char **parent = visit->commit->parents; *parent; parent++)
            reach(walk, *parent, visit->commit->time, visit->hidden);
    }
}

static Visit *unlisted_parent(const Walk *walk, const Visit *visit)
{
    Visit *parent = NULL;

    for (unsigned i = 0; (parent = parent_of(walk, visit, i)); i++)
        if (!parent->hidden && !parent->listed)
            break;
    return parent;
}

static bool list_range(Walk *walk, Visit *tip, GError **error)
{
    g_autoptr(GPtrArray) stack = g_ptr_array_new();

    if (!tip->hidden)
        g_ptr_array_add(stack, tip);
    while (stack->len > 0) {
        Visit *visit = stack->pdata[stack->len - 1];
        if (!visit->commit) {
            g_propagate_error(error, g_steal_pointer(&walk->fetch_error));
            return false;
        }

        Visit *parent = unlisted_parent(walk, visit);
        visit->listed = true;
        if (parent)
            g_ptr_array_add(stack, parent);
        else
            g_ptr_array_add(walk->range, g_ptr_array_steal_index(stack, stack->len - 1));
    }
    return true;
}

static Walk *walk_range(Repo *repo, const char *from, const char *to, GError **error)
{
    if ((from && !history_fetch(repo, from, FIRST_DEPTH, error)) ||
        !history_fetch(repo, to, FIRST_DEPTH, error))
        return NULL;

    g_autoptr(Walk) walk = g_new(Walk, 1);
    *walk = (Walk){.repo = repo,
                   .visits = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, visit_free),
                   .queue = g_sequence_new(NULL),
                   .oldest_shown = G_MAXINT64,
                   .depth = FIRST_DEPTH,
                   .range = g_ptr_array_new()};

    if (from)
        reach(walk, from, 0, true)->leads_to_from = true;
    Visit *tip = reach(walk, to, 0, false);
    read_back(walk);
    return list_range(walk, tip, error) ? g_steal_pointer(&walk) : NULL;
}

GPtrArray *history_range(Repo *repo, const char *from, const char *to, GError **error)
{
    g_autoptr(Walk) walk = walk_range(repo, from, to, error);
    if (!walk)
        return NULL;

    GPtrArray *ids = g_ptr_array_new_full(walk->range->len, g_free);
    FOR_EACH (const Visit, visit, walk->range)
        g_ptr_array_add(ids, g_strdup(visit->id));
    return ids;
}

static GPtrArray *drain(GQueue *ids)
{
    GPtrArray *list = g_ptr_array_new_full(ids->length, g_free);

    while (ids->length > 0)
        g_ptr_array_add(list, g_strdup(g_queue_pop_head(ids)));
    return list;
}

GPtrArray *history_first_parents(Repo *repo, const char *from, const char *to, GError **error)
{
    g_autoptr(Walk) walk = walk_range(repo, from, to, error);
    if (!walk)
        return NULL;

    GQueue ids = G_QUEUE_INIT;
    for (const Visit *visit = g_hash_table_lookup(walk->visits, to); visit && !visit->hidden;
         visit = parent_of(walk, visit, 0))
        g_queue_push_head(&ids, visit->id);
    return drain(&ids);
}

static Visit *parent_towards_from(const Walk *walk, const Visit *visit)
{
    Visit *parent = NULL;

    for (unsigned i = 0; (parent = parent_of(walk, visit, i)); i++)
        if (parent->leads_to_from)
            break;
    return parent;
}

GPtrArray *history_line(Repo *repo, const char *from, const char *to, GError **error)
{
    g_autoptr(Walk) walk = walk_range(repo, from, to, error);
    if (!walk)
        return NULL;

    FOR_EACH (Visit, visit, walk->range)
        visit->leads_to_from = parent_towards_from(walk, visit) != NULL;

    const Visit *visit = g_hash_table_lookup(walk->visits, to);
    if (!visit->leads_to_from) {
        error_set(error, ERROR_MISSING, "%.12s is not an ancestor of %.12s", from, to);
        return NULL;
    }

    GQueue ids = G_QUEUE_INIT;
    for (; visit; visit = parent_towards_from(walk, visit))
        g_queue_push_head(&ids, visit->id);
    return drain(&ids);
}

bool history_is_ancestor(Repo *repo, const char *ancestor, const char *of)
{
    g_autoptr(Walk) walk = walk_range(repo, of, ancestor, NULL);
    return walk && walk->range->len == 0;
}

/* The common ancestors that matter are the hidden parents of the range. */
char *history_merge_base(Repo *repo, const char *a, const char *b, GError **error)
{
    g_autoptr(Walk) walk = walk_range(repo, a, b, error);
    if (!walk)
        return NULL;
    if (walk->range->len == 0)
        return g_strdup(b);

    const Visit *best = NULL;
    FOR_EACH (const Visit, visit, walk->range) {
        Visit *parent = NULL;
        for (unsigned i = 0; (parent = parent_of(walk, visit, i)); i++) {
            if (!parent->hidden || parent->listed)
                continue;
            parent->listed = true;
            if (parent->leads_to_from)
                return g_strdup(a);
            if (!best || history_is_ancestor(repo, best->id, parent->id))
                best = parent;
        }
    }
    if (!best)
        error_set(error, ERROR_MISSING, "%.12s and %.12s have no common ancestor", a, b);
    return best ? g_strdup(best->id) : NULL;
}
