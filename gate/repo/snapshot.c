#include "gate/repo/snapshot.h"

#include "gate/base/file.h"
#include "gate/repo/borrower.h"
#include "gate/repo/difference.h"

enum { MAX_LINKS = 16 };

static bool set_commit(Snapshot *snapshot, Repo *repo, const char *revision, GError **error)
{
    snapshot->commit = repo_resolve(repo, revision, error);
    g_autoptr(Commit) commit = snapshot->commit ? repo_commit(repo, snapshot->commit, error) : NULL;

    if (commit)
        snapshot->subject = g_strdup(commit->subject);
    return commit != NULL;
}

/* `git status` also lists a file whose change is staged, but undone on disk. */
static bool drop_undone_changes(Snapshot *snapshot, GError **error)
{
    g_autoptr(GTree) none = changes_new();
    Snapshot committed = {.commit = snapshot->commit, .repo = snapshot->repo, .changes = none};
    g_autoptr(GTree) difference = difference_of_snapshots(&committed, snapshot, error);
    if (!difference)
        return false;

    g_autoptr(GPtrArray) undone = g_ptr_array_new();
    for (GTreeNode *node = g_tree_node_first(snapshot->changes); node;
         node = g_tree_node_next(node))
        if (!g_tree_lookup(difference, g_tree_node_key(node)))
            g_ptr_array_add(undone, g_tree_node_key(node));
    for (guint i = 0; i < undone->len; i++)
        g_tree_remove(snapshot->changes, undone->pdata[i]);
    return true;
}

Snapshot *snapshot_take(Repo *repo, const char *revision, GError **error)
{
    g_autoptr(Snapshot) snapshot = g_new0(Snapshot, 1);
    snapshot->repo = repo;
    snapshot->changes = changes_new();

    if (!revision && git_repository_head_unborn(repo_git(repo)) == 1)
        snapshot->subject = g_strdup("");
    else if (!set_commit(snapshot, repo, revision ? revision : "HEAD", error))
        return NULL;

    if (!revision && !git_repository_is_bare(repo_git(repo)) &&
        !(changes_capture(snapshot->changes, repo, error) &&
          drop_undone_changes(snapshot, error))) {
        g_prefix_error(error, "cannot read the working tree at %s: ", repo_root(repo));
        return NULL;
    }
    snapshot->dirty = g_tree_nnodes(snapshot->changes) > 0;
    return g_steal_pointer(&snapshot);
}

Snapshot *snapshot_of_folder(const char *folder, GError **error)
{
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR)) {
        error_fail(error, "%s is not a folder", folder);
        return NULL;
    }

    Snapshot *snapshot = g_new0(Snapshot, 1);
    snapshot->folder = g_canonicalize_filename(folder, NULL);
    g_autoptr(Repo) repo = repo_open_exactly(snapshot->folder, false);
    if (!repo || !set_commit(snapshot, repo, "HEAD", NULL))
        snapshot->subject = g_strdup("");
    return snapshot;
}

void snapshot_free(Snapshot *snapshot)
{
    if (!snapshot)
        return;
    g_clear_pointer(&snapshot->changes, g_tree_unref);
    g_free(snapshot->commit);
    g_free(snapshot->subject);
    g_free(snapshot->folder);
    g_free(snapshot);
}

static char *read_blob(Repo *repo, const git_oid *id, size_t limit, size_t *length, GError **error)
{
    g_autoptr(git_odb) objects = NULL;
    g_autoptr(git_blob) blob = NULL;
    git_object_t type = GIT_OBJECT_INVALID;
    if (!borrower_supply(repo, id, error))
        return NULL;

    int code = git_repository_odb(&objects, repo_git(repo));
    if (code == 0 && git_odb_read_header(length, &type, objects, id) == 0 && *length > limit) {
        g_autofree char *size = g_format_size_full(limit, G_FORMAT_SIZE_IEC_UNITS);
        error_fail(error, "it is larger than the limit of %s", size);
        return NULL;
    }
    if (code < 0 || git_blob_lookup(&blob, repo_git(repo), id) < 0) {
        repo_fail(error, GIT_ERROR, "its object is damaged");
        return NULL;
    }
    *length = (size_t)git_blob_rawsize(blob);
    return memcpy(g_malloc0(*length + 1), git_blob_rawcontent(blob), *length);
}

/* `path` is canonical, and starts with a slash that stands for the top. */
static char *read_following_links(const Snapshot *snapshot, const git_tree *tree, const char *path,
                                  unsigned links, size_t limit, size_t *length, GError **error)
{
    const Change *change = g_tree_lookup(snapshot->changes, path + 1);
    Change state = change ? *change : tree_state(tree, path + 1);
    if (!state.mode || state.mode == GIT_FILEMODE_COMMIT || links > MAX_LINKS) {
        error_set(error, ERROR_MISSING, "there is no such file");
        return NULL;
    }

    size_t allowed = state.mode == GIT_FILEMODE_LINK ? PATH_MAX : limit;
    g_autofree char *bytes = change ? file_read(change->saved, allowed, length, error)
                                    : read_blob(snapshot->repo, &state.id, allowed, length, error);
    if (!bytes || state.mode != GIT_FILEMODE_LINK)
        return g_steal_pointer(&bytes);

    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *target = g_canonicalize_filename(bytes, folder);
    return read_following_links(snapshot, tree, target, links + 1, limit, length, error);
}

char *snapshot_read(const Snapshot *snapshot, const char *path, size_t limit, size_t *length,
                    GError **error)
{
    if (snapshot->folder) {
        g_autofree char *file = g_build_filename(snapshot->folder, path, NULL);
        return file_read(file, limit, length, error);
    }

    g_autoptr(git_tree) tree = NULL;
    if (!snapshot_tree(snapshot, &tree, error))
        return NULL;

    size_t unwanted = 0;
    g_autofree char *canonical = g_canonicalize_filename(path, "/");
    char *bytes = read_following_links(snapshot, tree, canonical, 0, limit,
                                       length ? length : &unwanted, error);
    if (!bytes)
        g_prefix_error(error, "cannot read %s: ", path);
    return bytes;
}
