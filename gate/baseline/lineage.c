#include "gate/baseline/lineage.h"

#include "gate/base/list.h"
#include "gate/repo/orphans.h"

/* Clocks go wrong, so the walk ends only after this many commits in a row that are older than every
 * record. */
enum { CLOCK_SLOP = 100 };

struct Lineage {
    Repo *repo;
    GPtrArray *names;      /* RecordName, newest first */
    GHashTable *unreached; /* a commit's first digits -> GPtrArray of its RecordName */
    GHashTable *presumed;  /* RecordName */
    GQueue ready;          /* RecordName */
    unsigned dated;        /* `names` before this were tried as imports of unknown commits */

    GSequence *frontier; /* Commit, newest first */
    GHashTable *queued;  /* ids */
    unsigned steps_left, old_in_a_row;
    gint64 oldest_reached; /* the time of the last commit that had records, or of the tip */
    gint64 edge;           /* the time of the newest commit whose parents are out of sight */
    bool finished;
};

static int newest_name_first(const void *a, const void *b)
{
    const RecordName *x = *(RecordName *const *)a;
    const RecordName *y = *(RecordName *const *)b;

    if (x->time != y->time)
        return x->time < y->time ? 1 : -1;
    if (x->serial != y->serial)
        return x->serial < y->serial ? 1 : -1;
    return strcmp(y->file, x->file);
}

static int newest_commit_first(const void *a, const void *b, G_GNUC_UNUSED void *unused)
{
    gint64 x = ((const Commit *)a)->time;
    gint64 y = ((const Commit *)b)->time;
    return (x < y) - (x > y);
}

/* NULL when the clone lacks the commit. */
static const Commit *enqueue(Lineage *lineage, const char *id)
{
    Commit *commit = repo_commit(lineage->repo, id, NULL);
    if (commit) {
        g_hash_table_add(lineage->queued, g_strdup(id));
        g_sequence_insert_sorted(lineage->frontier, commit, newest_commit_first, NULL);
    }
    return commit;
}

Lineage *lineage_new(Repo *repo, const char *tip, const GPtrArray *names, unsigned walk_limit)
{
    Lineage *lineage = g_new(Lineage, 1);
    *lineage = (Lineage){.repo = repo,
                         .names = g_ptr_array_new(),
                         .unreached = g_hash_table_new_full(g_str_hash, g_str_equal, NULL,
                                                            (GDestroyNotify)g_ptr_array_unref),
                         .presumed = g_hash_table_new(NULL, NULL),
                         .frontier = g_sequence_new((GDestroyNotify)commit_free),
                         .queued = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                         .steps_left = walk_limit ? walk_limit : G_MAXUINT,
                         .edge = G_MININT64};

    g_ptr_array_extend(lineage->names, (GPtrArray *)names, NULL, NULL);
    g_ptr_array_sort(lineage->names, newest_name_first);
    FOR_EACH (RecordName, name, lineage->names) {
        if (!g_hash_table_contains(lineage->unreached, name->commit))
            g_hash_table_insert(lineage->unreached, name->commit, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(lineage->unreached, name->commit), name);
    }

    const Commit *first = repo && tip ? enqueue(lineage, tip) : NULL;
    if (first) {
        lineage->oldest_reached = first->time;
    } else {
        lineage->repo = NULL;
        lineage->edge = G_MAXINT64;
    }
    return lineage;
}

void lineage_free(Lineage *lineage)
{
    g_ptr_array_unref(lineage->names);
    g_hash_table_unref(lineage->unreached);
    g_hash_table_unref(lineage->presumed);
    g_queue_clear(&lineage->ready);
    g_sequence_free(lineage->frontier);
    g_hash_table_unref(lineage->queued);
    g_free(lineage);
}

static char *find_commit(const Lineage *lineage, const RecordName *name)
{
    return lineage->repo ? repo_resolve(lineage->repo, name->commit, NULL) : NULL;
}

static bool is_unplaced(const Lineage *lineage, const RecordName *name)
{
    return g_hash_table_contains(lineage->unreached, name->commit) &&
           !g_hash_table_contains(lineage->presumed, name);
}

static void presume(Lineage *lineage, RecordName *name)
{
    g_hash_table_add(lineage->presumed, name);
    g_queue_push_tail(&lineage->ready, name);
}

static void place_imports_after(Lineage *lineage, gint64 time)
{
    for (; lineage->dated < lineage->names->len; lineage->dated++) {
        RecordName *name = lineage->names->pdata[lineage->dated];
        if (name->time <= time)
            break;
        if (name->kind != RECORD_IMPORTED || !is_unplaced(lineage, name))
            continue;
        g_autofree char *commit = find_commit(lineage, name);
        if (!commit)
            presume(lineage, name);
    }
}

static void visit(Lineage *lineage, const Commit *commit)
{
    char digits[RECORD_ID_DIGITS + 1];
    g_strlcpy(digits, commit->id, sizeof digits);

    const GPtrArray *names = g_hash_table_lookup(lineage->unreached, digits);
    if (names) {
        place_imports_after(lineage, commit->time);
        FOR_EACH (RecordName, name, names)
            g_queue_push_tail(&lineage->ready, name);
        g_hash_table_remove(lineage->unreached, digits);
        lineage->oldest_reached = commit->time;
    }

    for (char **parent = commit->parents; *parent; parent++)
        if (!g_hash_table_contains(lineage->queued, *parent) &&
            (lineage->steps_left == 0 || !enqueue(lineage, *parent)))
            lineage->edge = MAX(lineage->edge, commit->time);
}

/* False once no record is left to reach. */
static bool walk_one_commit(Lineage *lineage)
{
    if (g_sequence_is_empty(lineage->frontier) || g_hash_table_size(lineage->unreached) == 0 ||
        lineage->old_in_a_row >= CLOCK_SLOP)
        return false;

    GSequenceIter *first = g_sequence_get_begin_iter(lineage->frontier);
    const Commit *commit = g_sequence_get(first);
    const RecordName *oldest = lineage->names->pdata[lineage->names->len - 1];

    lineage->old_in_a_row = commit->time < oldest->time ? lineage->old_in_a_row + 1 : 0;
    lineage->steps_left -= lineage->steps_left > 0;
    visit(lineage, commit);
    g_sequence_remove(first);
    return true;
}

/* Of the commits that are here, unreached and old enough to count, those that a rewrite dropped. */
static GHashTable *find_dropped(const Lineage *lineage)
{
    g_autoptr(GPtrArray) commits = g_ptr_array_new_with_free_func(g_free);

    FOR_EACH (const RecordName, name, lineage->names)
        if (is_unplaced(lineage, name) && name->time <= lineage->oldest_reached) {
            char *commit = find_commit(lineage, name);
            if (commit)
                g_ptr_array_add(commits, commit);
        }
    return orphans_among(lineage->repo, commits, NULL);
}

/* Dates cannot tell that of commits that were made within one second. */
static bool is_child_of_reached(const Lineage *lineage, const char *id)
{
    g_autoptr(Commit) commit = repo_commit(lineage->repo, id, NULL);
    return commit && commit->parents[0] &&
           g_hash_table_contains(lineage->queued, commit->parents[0]);
}

static void place_the_rest(Lineage *lineage)
{
    bool whole = lineage->edge == G_MININT64;
    g_autoptr(GHashTable) dropped = whole ? find_dropped(lineage) : NULL;
    gint64 latest = whole ? lineage->oldest_reached : lineage->edge;

    FOR_EACH (RecordName, name, lineage->names) {
        if (!is_unplaced(lineage, name))
            continue;
        g_autofree char *commit = find_commit(lineage, name);
        bool counts = name->time <= latest || (name->kind == RECORD_IMPORTED && !commit);
        if (commit)
            counts = dropped ? g_hash_table_contains(dropped, commit)
                             : counts && !is_child_of_reached(lineage, commit);
        if (counts)
            presume(lineage, name);
    }
    lineage->finished = true;
}

const RecordName *lineage_next(Lineage *lineage, bool *presumed)
{
    while (g_queue_is_empty(&lineage->ready) && !lineage->finished)
        if (!walk_one_commit(lineage))
            place_the_rest(lineage);

    const RecordName *name = g_queue_pop_head(&lineage->ready);
    *presumed = g_hash_table_contains(lineage->presumed, name);
    return name;
}
