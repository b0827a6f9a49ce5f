#include "gate/run/merge.h"

#include "gate/base/list.h"

#define RESULT_FILE "result.json"
enum { SHOWN_MISSING = 10 };

static bool add_result_in(GPtrArray *files, const char *folder)
{
    g_autofree char *file = g_build_filename(folder, RESULT_FILE, NULL);
    bool found = g_file_test(file, G_FILE_TEST_IS_REGULAR);

    if (found)
        g_ptr_array_add(files, g_steal_pointer(&file));
    return found;
}

static void add_files(GPtrArray *files, const char *path)
{
    if (add_result_in(files, path))
        return;

    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    bool found = false;
    for (const char *name = NULL; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *inner = g_build_filename(path, name, NULL);
        found |= add_result_in(files, inner);
    }
    if (!found)
        g_ptr_array_add(files, g_strdup(path));
}

static const char *revision_name(const Revision *revision)
{
    return revision->commit ? revision->commit : revision->label;
}

/* `merged` still has the identity of the first shard. */
static bool check_belongs(const Result *merged, const Result *shard, GError **error)
{
    if (shard->shard.count == 0 || merged->shard.count == 0)
        return error_fail(error, "only the shards of one run can be merged, and these were not "
                                 "both measured with --shard");
    if (shard->shard.count != merged->shard.count)
        return error_fail(error, "one is a shard of %u, the other of %u", merged->shard.count,
                          shard->shard.count);
    if (shard->kind != merged->kind || shard->pull_request != merged->pull_request)
        return error_fail(error, "they are from different commands or pull requests");

    FOR_EACH_SIDE (side) {
        const char *ours = revision_name(&merged->sides[side]);
        const char *theirs = revision_name(&shard->sides[side]);
        /* A shard that broke off may have no base, and those of a refresh each have their own. */
        bool may_differ =
            side == SIDE_BASE && (merged->kind == RESULT_REFRESH || (!ours && merged->trouble) ||
                                  (!theirs && shard->trouble));
        if (!may_differ && g_strcmp0(ours, theirs) != 0)
            return error_fail(
                error, "they are from different commits: the %s is %s in one and %s in the other",
                side == SIDE_HEAD ? "head" : "base", ours ? ours : "absent",
                theirs ? theirs : "absent");
    }
    return true;
}

static void add_texts(GPtrArray *texts, const GPtrArray *more)
{
    FOR_EACH (const char, text, more)
        texts_add_once(texts, g_strdup(text));
}

static void move_all(GPtrArray *into, GPtrArray *from)
{
    g_ptr_array_extend(into, from, NULL, NULL);
    g_ptr_array_set_size(from, 0);
}

static void absorb(Result *merged, Result *shard)
{
    move_all(merged->cases, shard->cases);
    move_all(merged->spans, shard->spans);
    move_all(merged->bisection.slopes, shard->bisection.slopes);
    move_all(merged->bisection.trails, shard->bisection.trails);
    add_texts(merged->warnings, shard->warnings);
    add_texts(merged->notes, shard->notes);
    if (shard->trouble && !(merged->trouble && strstr(merged->trouble, shard->trouble)))
        result_add_trouble(merged, shard->trouble);
    if (g_strcmp0(shard->machine.kind, merged->machine.kind) != 0)
        result_note(merged, "The shards ran on different kinds of machine, and the first is the "
                            "one described. Both sides of a case always ran on the same one.");
    merged->ungated &= shard->ungated;
    merged->measured_s += shard->measured_s;
    merged->builds += shard->builds;

    FOR_EACH (Culprit, culprit, shard->culprits)
        culprits_add(merged->culprits, culprit);
    g_ptr_array_set_size(shard->culprits, 0);
}

static bool check_cases_differ(const Result *merged, GError **error)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);

    FOR_EACH (const Case, c, merged->cases)
        if (!g_hash_table_add(names, c->name))
            return error_fail(error,
                              "two shards hold the case %s; were they run with the same options?",
                              c->name);
    return true;
}

/* `files` maps the index of each shard that was read to its file. */
static void note_missing(Result *merged, GHashTable *files)
{
    unsigned count = merged->shard.count;
    unsigned missing = count - g_hash_table_size(files);
    g_autoptr(GString) text = g_string_new(missing == 1 ? "shard" : "shards");

    for (unsigned index = 1, shown = 0; shown < MIN(missing, SHOWN_MISSING); index++)
        if (!g_hash_table_contains(files, GUINT_TO_POINTER(index)))
            g_string_append_printf(text, "%s %u/%u", shown++ ? "," : "", index, count);
    g_string_append_printf(text, "%s %s missing", missing > SHOWN_MISSING ? " and more" : "",
                           missing == 1 ? "is" : "are");
    if (missing > 0)
        result_add_trouble(merged, text->str);
}

static bool claim_index(GHashTable *files, const Result *shard, const char *file, GError **error)
{
    Shard place = shard->shard;
    const char *holder = g_hash_table_lookup(files, GUINT_TO_POINTER(place.index));

    if (place.index == 0 || place.index > place.count)
        return error_fail(error, "%s: there is no shard %u/%u", file, place.index, place.count);
    if (holder)
        return error_fail(error, "%s and %s are both shard %u/%u", holder, file, place.index,
                          place.count);
    g_hash_table_insert(files, GUINT_TO_POINTER(place.index), (void *)file);
    return true;
}

Result *merge_results(char *const *paths, ResultReader *read, GError **error)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    for (; *paths; paths++)
        add_files(files, *paths);
    g_ptr_array_sort(files, texts_compare);

    const char *first = files->pdata[0];
    g_autoptr(Result) merged = read(first, error);
    if (!merged || (files->len == 1 && merged->shard.count == 0))
        return g_steal_pointer(&merged);

    g_autoptr(GHashTable) shards = g_hash_table_new(NULL, NULL);
    for (unsigned i = 1; i < files->len; i++) {
        const char *file = files->pdata[i];
        g_autoptr(Result) shard = read(file, error);
        if (!shard)
            return NULL;
        if (!check_belongs(merged, shard, error)) {
            g_prefix_error(error, "%s and %s: ", first, file);
            return NULL;
        }
        if (!claim_index(shards, shard, file, error))
            return NULL;
        absorb(merged, shard);
    }
    if (!claim_index(shards, merged, first, error) || !check_cases_differ(merged, error))
        return NULL;

    note_missing(merged, shards);
    merged->shard = (Shard){0};
    result_require_measurement(merged);
    result_settle(merged);
    return g_steal_pointer(&merged);
}
