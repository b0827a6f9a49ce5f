#include "gate/repo/checkout.h"

#include "gate/base/file.h"
#include "gate/base/list.h"
#include "gate/repo/borrower.h"
#include "gate/repo/difference.h"
#include "gate/repo/submodule.h"

#include <unistd.h>

enum { PATHS_PER_COMMAND = 500 };

/* The commit is checked out first, then `restored`, and then `changes`. */
struct Checkout {
    BorrowerSpec source;
    const char *overlay_commit;
    GTree *restored; /* Changes that the overlay's commit holds */
    GTree *changes;  /* uncommitted Changes, which the snapshots own */
    bool overlaid;
};

static Checkout *checkout_new(BorrowerSpec source)
{
    Checkout *checkout = g_new0(Checkout, 1);

    checkout->source = source;
    checkout->restored = changes_new();
    checkout->changes = g_tree_new((GCompareFunc)strcmp);
    return checkout;
}

void checkout_free(Checkout *checkout)
{
    g_tree_unref(checkout->restored);
    g_tree_unref(checkout->changes);
    g_free(checkout);
}

static bool lay_over(Checkout *checkout, const Snapshot *snapshot, const Snapshot *overlay,
                     const GPtrArray *sources, GError **error)
{
    g_autoptr(GTree) all = difference_of_snapshots(snapshot, overlay, error);
    g_autoptr(GTree) committed = all ? difference_of_commits(snapshot, overlay, error) : NULL;
    if (!committed)
        return false;

    checkout->overlay_commit = overlay->commit;
    for (GTreeNode *node = g_tree_node_first(all); node; node = g_tree_node_next(node)) {
        const char *path = g_tree_node_key(node);
        if (!snapshot_path_matches(sources, path))
            continue;

        void *own_path = NULL;
        void *change = NULL;
        const Change *restored = g_tree_lookup(committed, path);
        checkout->overlaid = true;
        g_tree_remove(checkout->changes, path);
        if (g_tree_lookup_extended(overlay->changes, path, &own_path, &change))
            g_tree_insert(checkout->changes, own_path, change);
        else if (restored)
            g_tree_insert(checkout->restored, g_strdup(path),
                          g_memdup2(restored, sizeof *restored));
    }
    return true;
}

Checkout *checkout_plan(const Snapshot *snapshot, const Snapshot *overlay, const GPtrArray *sources,
                        GError **error)
{
    g_autoptr(Checkout) checkout = checkout_new((BorrowerSpec){
        .lender = snapshot->repo, .access = snapshot->repo, .head = snapshot->commit});

    for (GTreeNode *node = g_tree_node_first(snapshot->changes); node;
         node = g_tree_node_next(node))
        g_tree_insert(checkout->changes, g_tree_node_key(node), g_tree_node_value(node));
    if (overlay && overlay != snapshot && !overlay->folder && sources && sources->len &&
        !lay_over(checkout, snapshot, overlay, sources, error))
        return NULL;
    return g_steal_pointer(&checkout);
}

bool checkout_is_overlaid(const Checkout *checkout)
{
    return checkout->overlaid;
}

static void identify_changes(GTree *changes, GChecksum *digest)
{
    for (GTreeNode *node = g_tree_node_first(changes); node; node = g_tree_node_next(node)) {
        const Change *change = g_tree_node_value(node);
        g_autofree char *line =
            g_strdup_printf("%o %d %s %s", change->mode, change->added,
                            git_oid_tostr_s(&change->id), (char *)g_tree_node_key(node));
        g_checksum_update(digest, (const guchar *)line, (gssize)strlen(line) + 1);
        if (change->nested)
            identify_changes(change->nested->changes, digest);
    }
    g_checksum_update(digest, (const guchar *)"", 1);
}

void checkout_identify(const Checkout *checkout, GChecksum *digest)
{
    if (checkout->source.head)
        g_checksum_update(digest, (const guchar *)checkout->source.head, -1);
    borrower_identify(checkout->source.lender, digest);
    identify_changes(checkout->restored, digest);
    identify_changes(checkout->changes, digest);
}

typedef struct {
    const Checkout *checkout;
    const char *folder;
    double deadline_s;
    GError **error;
} Writer;

static bool run_git(const Writer *writer, const char *const *arguments)
{
    g_autoptr(Process) git =
        repo_run_git_in(writer->folder, arguments, writer->deadline_s, writer->error);
    return git != NULL;
}

static bool run_git_on(const Writer *writer, const char *const *command, const GPtrArray *paths)
{
    for (guint start = 0; start < paths->len; start += PATHS_PER_COMMAND) {
        g_autoptr(GStrvBuilder) words = g_strv_builder_new();
        g_strv_builder_add(words, "--literal-pathspecs");
        g_strv_builder_addv(words, (const char **)command);
        g_strv_builder_add(words, "--");
        for (guint i = start; i < MIN(paths->len, start + PATHS_PER_COMMAND); i++)
            g_strv_builder_add(words, paths->pdata[i]);

        g_auto(GStrv) arguments = g_strv_builder_end(words);
        if (!run_git(writer, (const char *const *)arguments))
            return false;
    }
    return true;
}

static bool write_commit(const Writer *writer)
{
    const BorrowerSpec *source = &writer->checkout->source;
    if (!source->head)
        return borrower_create(source, writer->folder, writer->error);

    /* Only a submodule's commit can be absent. */
    g_autoptr(Commit) present =
        source->lender ? repo_commit(source->lender, source->head, NULL) : NULL;
    const char *fetch[] = {"fetch",
                           "--quiet",
                           "--tags",
                           "--force",
                           "--no-write-fetch-head",
                           "--no-recurse-submodules",
                           "origin",
                           source->head,
                           NULL};
    const char *detach[] = {"update-ref", "--no-deref", "HEAD", source->head, NULL};
    const char *read_tree[] = {"read-tree", "--reset", "-u", "HEAD", NULL};
    BorrowerSpec spec = *source;
    spec.head = present ? source->head : NULL;
    return borrower_create(&spec, writer->folder, writer->error) &&
           (present || (run_git(writer, fetch) && run_git(writer, detach))) &&
           run_git(writer, read_tree);
}

/* Deletions go first, since a folder may take a file's place, or a file a folder's. */
static bool write_restored(const Writer *writer, bool deletions)
{
    const Checkout *checkout = writer->checkout;
    const char *remove[] = {"rm", "-qf", NULL};
    const char *restore[] = {"checkout", checkout->overlay_commit, NULL};
    g_autoptr(GPtrArray) paths = g_ptr_array_new();

    for (GTreeNode *node = g_tree_node_first(checkout->restored); node;
         node = g_tree_node_next(node))
        if (deletions == !((const Change *)g_tree_node_value(node))->mode)
            g_ptr_array_add(paths, g_tree_node_key(node));
    return run_git_on(writer, deletions ? remove : restore, paths);
}

/* An overlay's folder may be a link in the commit beneath, and lead out of the copy. */
static void clear_way(const char *folder, const char *name)
{
    for (const char *slash = strchr(name, '/'); slash; slash = strchr(slash + 1, '/')) {
        g_autofree char *parent = g_strdup_printf("%s/%.*s", folder, (int)(slash - name), name);
        unlink(parent); /* spares a real folder */
    }
}

static bool write_change(const Writer *writer, const char *name, const Change *change)
{
    g_autofree char *path = g_build_filename(writer->folder, name, NULL);

    if (change->mode)
        clear_way(writer->folder, name);
    if (change->mode != GIT_FILEMODE_COMMIT)
        return change_apply(change, path, writer->error);
    if (!change->nested)
        return true;
    g_autoptr(Checkout) nested = checkout_plan(change->nested, NULL, NULL, writer->error);
    return nested && file_remove_tree(path, writer->error) &&
           checkout_write(nested, path, writer->deadline_s, writer->error);
}

static bool write_changes(const Writer *writer, bool deletions)
{
    g_autoptr(GPtrArray) added = g_ptr_array_new();

    for (GTreeNode *node = g_tree_node_first(writer->checkout->changes); node;
         node = g_tree_node_next(node)) {
        const Change *change = g_tree_node_value(node);
        if (deletions != !change->mode)
            continue;
        if (!write_change(writer, g_tree_node_key(node), change))
            return false;
        if (change->added && change->saved)
            g_ptr_array_add(added, g_tree_node_key(node));
    }
    /* For builds that ask `git ls-files`. Storing an object that the user has would touch it. */
    const char *add[] = {"update-index", "--add", "--replace", "--info-only", NULL};
    return run_git_on(writer, add, added);
}

static bool write_submodule(const Writer *writer, const Submodule *submodule)
{
    const BorrowerSpec *parent = &writer->checkout->source;
    const Change *change = g_tree_lookup(writer->checkout->changes, submodule->path);
    const git_oid *id = change ? &change->id : &submodule->id;
    if (git_oid_is_zero(id) || (change && (change->mode != GIT_FILEMODE_COMMIT || change->nested)))
        return true;

    /* .gitmodules may list one path twice. */
    g_autofree char *folder = g_build_filename(writer->folder, submodule->path, NULL);
    g_autofree char *written = g_build_filename(folder, ".git", NULL);
    g_autoptr(Repo) clone = submodule_find_clone(submodule, parent->lender);
    if ((!clone && submodule->switched_off) || g_file_test(written, G_FILE_TEST_EXISTS))
        return true;

    g_autofree char *commit = g_strdup(git_oid_tostr_s(id));
    g_autoptr(Checkout) checkout =
        checkout_new((BorrowerSpec){.lender = clone,
                                    .access = clone ? clone : parent->access,
                                    .origin = clone ? NULL : submodule->url,
                                    .head = commit});
    if (checkout_write(checkout, folder, writer->deadline_s, writer->error))
        return true;

    if (!clone)
        g_prefix_error(writer->error,
                       "if the build does not need it, run `git config submodule.%s.update none`: ",
                       submodule->name);
    g_prefix_error(writer->error, "cannot get the submodule %s: ", submodule->path);
    return false;
}

static bool write_submodules(const Writer *writer)
{
    g_autoptr(GPtrArray) submodules =
        submodule_list(writer->folder, writer->checkout->source.lender, writer->error);
    if (!submodules)
        return false;

    FOR_EACH (const Submodule, submodule, submodules)
        if (!write_submodule(writer, submodule))
            return false;
    return true;
}

bool checkout_write(const Checkout *checkout, const char *folder, double deadline_s, GError **error)
{
    Writer writer = {checkout, folder, deadline_s, error};

    return write_commit(&writer) && write_restored(&writer, true) && write_changes(&writer, true) &&
           write_restored(&writer, false) && write_changes(&writer, false) &&
           write_submodules(&writer) && borrower_seal(folder, error);
}
