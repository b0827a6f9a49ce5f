#include "gate/repo/checkout.h"

#include "gate/base/file.h"
#include "gate/base/janitor.h"
#include "gate/base/list.h"
#include "gate/repo/borrower.h"
#include "gate/repo/difference.h"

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

/* `git COMMAND OPTION` on the paths, each ended by a NUL. */
static bool run_git_on(const Writer *writer, const char *command, const char *option,
                       const GString *paths)
{
    if (!paths->len)
        return true;
    g_autofree char *scratch = janitor_scratch_folder(writer->error);
    if (!scratch)
        return false;

    g_autofree char *file = g_build_filename(scratch, "paths", NULL);
    const char *arguments[] = {"--literal-pathspecs",  command, option, "--pathspec-file-nul",
                               "--pathspec-from-file", file,    NULL};
    return file_write(file, paths->str, (gssize)paths->len, writer->error) &&
           run_git(writer, arguments);
}

static void append_path(GString *paths, const char *path)
{
    g_string_append_len(paths, path, (gssize)strlen(path) + 1);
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
    g_autoptr(GString) paths = g_string_new(NULL);

    for (GTreeNode *node = g_tree_node_first(checkout->restored); node;
         node = g_tree_node_next(node))
        if (deletions == !((const Change *)g_tree_node_value(node))->mode)
            append_path(paths, g_tree_node_key(node));
    return deletions ? run_git_on(writer, "rm", "-qf", paths)
                     : run_git_on(writer, "checkout", checkout->overlay_commit, paths);
}

static bool write_change(const Writer *writer, const char *name, const Change *change)
{
    g_autofree char *path = g_build_filename(writer->folder, name, NULL);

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
    g_autoptr(GString) added = g_string_new(NULL);

    for (GTreeNode *node = g_tree_node_first(writer->checkout->changes); node;
         node = g_tree_node_next(node)) {
        const Change *change = g_tree_node_value(node);
        if (deletions != !change->mode)
            continue;
        if (!write_change(writer, g_tree_node_key(node), change))
            return false;
        if (change->added && change->saved)
            append_path(added, g_tree_node_key(node));
    }
    /* For builds that ask `git ls-files` or `git describe --dirty`. */
    return run_git_on(writer, "add", "--force", added);
}

/* The user's clone of a submodule, checked out or not, or NULL. */
static Repo *find_clone(Repo *parent, git_submodule *submodule)
{
    if (!parent)
        return NULL;

    g_autofree char *top = g_build_filename(repo_root(parent), git_submodule_path(submodule), NULL);
    g_autofree char *stored = g_build_filename(git_repository_commondir(repo_git(parent)),
                                               "modules", git_submodule_name(submodule), NULL);
    Repo *clone = repo_open_exactly(top, false);
    return clone ? clone : repo_open_exactly(stored, true);
}

/* The user's settings outrank .gitmodules, which is all that libgit2's submodules read. */
static char *submodule_setting(git_submodule *submodule, const char *key)
{
    g_autofree char *name = g_strdup_printf("submodule.%s.%s", git_submodule_name(submodule), key);
    g_autoptr(git_config) config = NULL;
    const char *value = NULL;

    if (git_repository_config_snapshot(&config, git_submodule_owner(submodule)) == 0)
        git_config_get_string(&value, config, name);
    return g_strdup(value);
}

static char *submodule_url(git_submodule *submodule)
{
    char *url = submodule_setting(submodule, "url");
    git_buf resolved = {0};

    if (!url && git_submodule_url(submodule) &&
        git_submodule_resolve_url(&resolved, git_submodule_owner(submodule),
                                  git_submodule_url(submodule)) == 0)
        url = g_strdup(resolved.ptr);
    git_buf_dispose(&resolved);
    return url;
}

static bool is_switched_off(git_submodule *submodule)
{
    g_autofree char *update = submodule_setting(submodule, "update");
    return update ? g_str_equal(update, "none")
                  : git_submodule_update_strategy(submodule) == GIT_SUBMODULE_UPDATE_NONE;
}

static int write_submodule(git_submodule *submodule, const char *name, void *data)
{
    const Writer *writer = data;
    const BorrowerSpec *parent = &writer->checkout->source;
    const char *path = git_submodule_path(submodule);
    const Change *change = g_tree_lookup(writer->checkout->changes, path);
    const git_oid *id = change ? &change->id : git_submodule_index_id(submodule);
    if (!id || (change && (change->mode != GIT_FILEMODE_COMMIT || change->nested)))
        return 0;

    g_autoptr(Repo) clone = find_clone(parent->lender, submodule);
    if (!clone && is_switched_off(submodule))
        return 0;

    g_autofree char *commit = g_strdup(git_oid_tostr_s(id));
    g_autofree char *url = clone ? NULL : submodule_url(submodule);
    g_autofree char *folder = g_build_filename(writer->folder, path, NULL);
    g_autoptr(Checkout) checkout =
        checkout_new((BorrowerSpec){.lender = clone,
                                    .access = clone ? clone : parent->access,
                                    .origin = clone ? NULL
                                              : url ? url
                                                    : "",
                                    .head = commit});
    if (checkout_write(checkout, folder, writer->deadline_s, writer->error))
        return 0;

    if (!clone)
        g_prefix_error(
            writer->error,
            "if the build does not need it, run `git config submodule.%s.update none`: ", name);
    g_prefix_error(writer->error, "cannot get the submodule %s: ", path);
    return GIT_EUSER;
}

static bool write_submodules(Writer *writer)
{
    g_autofree char *list = g_build_filename(writer->folder, ".gitmodules", NULL);
    if (!g_file_test(list, G_FILE_TEST_EXISTS))
        return true;

    g_autoptr(Repo) copy = repo_open(writer->folder, writer->error);
    int code = copy ? git_submodule_foreach(repo_git(copy), write_submodule, writer) : GIT_EUSER;
    return code == 0 ||
           (code != GIT_EUSER && repo_fail(writer->error, GIT_ERROR, "cannot read .gitmodules"));
}

bool checkout_write(const Checkout *checkout, const char *folder, double deadline_s, GError **error)
{
    Writer writer = {checkout, folder, deadline_s, error};

    return write_commit(&writer) && write_restored(&writer, true) && write_changes(&writer, true) &&
           write_restored(&writer, false) && write_changes(&writer, false) &&
           write_submodules(&writer) && borrower_seal(folder, error);
}
