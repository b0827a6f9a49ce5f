#include "gate/repo/difference.h"

#include "gate/repo/borrower.h"

bool snapshot_tree(const Snapshot *snapshot, git_tree **tree, GError **error)
{
    if (!snapshot->commit)
        return true;

    git_oid id;
    g_autoptr(git_commit) commit = NULL;
    git_oid_fromstr(&id, snapshot->commit);
    int code = git_commit_lookup(&commit, repo_git(snapshot->repo), &id);
    if (code == 0 && !borrower_supply(snapshot->repo, git_commit_tree_id(commit), error))
        return false;
    if (code == 0)
        code = git_commit_tree(tree, commit);
    return code == 0 || repo_fail(error, code, "cannot read the commit %s", snapshot->commit);
}

Change tree_state(const git_tree *tree, const char *path)
{
    g_autoptr(git_tree_entry) entry = NULL;

    if (!tree || git_tree_entry_bypath(&entry, tree, path) != 0 ||
        git_tree_entry_filemode(entry) == GIT_FILEMODE_TREE)
        return (Change){0};
    return (Change){.mode = git_tree_entry_filemode(entry), .id = *git_tree_entry_id(entry)};
}

static void record(GTree *difference, char *path, git_filemode_t mode, const git_oid *id)
{
    Change *change = g_new0(Change, 1);

    change->mode = mode;
    change->id = *id;
    g_tree_replace(difference, path, change);
}

typedef struct {
    git_repository *git;
    GTree *difference;
    bool keep_submodules; /* give a removed submodule its old mode */
} Walk;

static int compare_trees(const Walk *walk, const git_tree *old, const git_tree *new,
                         const char *prefix);

static int open_subtree(const Walk *walk, const git_tree_entry *entry, git_tree **tree)
{
    return entry && git_tree_entry_type(entry) == GIT_OBJECT_TREE
               ? git_tree_lookup(tree, walk->git, git_tree_entry_id(entry))
               : 0;
}

static int compare_entries(const Walk *walk, const git_tree_entry *old, const git_tree_entry *new,
                           const char *prefix)
{
    if (old && new &&git_tree_entry_filemode(old) == git_tree_entry_filemode(new) &&
        git_oid_equal(git_tree_entry_id(old), git_tree_entry_id(new)))
        return 0;

    g_autoptr(git_tree) old_tree = NULL;
    g_autoptr(git_tree) new_tree = NULL;
    int code = open_subtree(walk, old, &old_tree);
    if (code < 0 || (code = open_subtree(walk, new, &new_tree)) < 0)
        return code;

    g_autofree char *path = g_strconcat(prefix, git_tree_entry_name(new ? new : old), NULL);
    if (!old_tree && !new_tree && g_str_has_suffix(path, REPO_RECORD_SUFFIX))
        return 0;
    if (new && !new_tree) {
        record(walk->difference, g_strdup(path), git_tree_entry_filemode(new),
               git_tree_entry_id(new));
    } else if (old && !old_tree) {
        bool kept = walk->keep_submodules && git_tree_entry_type(old) == GIT_OBJECT_COMMIT;
        record(walk->difference, g_strdup(path),
               kept ? GIT_FILEMODE_COMMIT : GIT_FILEMODE_UNREADABLE, &(git_oid){0});
    }
    g_autofree char *inner = g_strconcat(path, "/", NULL);
    return compare_trees(walk, old_tree, new_tree, inner);
}

/* libgit2's own diff visits every file; this skips the folders that are equal. */
static int compare_trees(const Walk *walk, const git_tree *old, const git_tree *new,
                         const char *prefix)
{
    int code = 0;

    for (size_t i = 0; new &&code == 0 && i < git_tree_entrycount(new); i++) {
        const git_tree_entry *entry = git_tree_entry_byindex(new, i);
        const char *name = git_tree_entry_name(entry);
        code = compare_entries(walk, old ? git_tree_entry_byname(old, name) : NULL, entry, prefix);
    }
    for (size_t i = 0; old && code == 0 && i < git_tree_entrycount(old); i++) {
        const git_tree_entry *entry = git_tree_entry_byindex(old, i);
        if (!new || !git_tree_entry_byname(new, git_tree_entry_name(entry)))
            code = compare_entries(walk, entry, NULL, prefix);
    }
    return code;
}

static Change state_of(const Snapshot *snapshot, const git_tree *tree, const char *path)
{
    const Change *change = g_tree_lookup(snapshot->changes, path);
    return change ? *change : tree_state(tree, path);
}

static void reconsider(GTree *difference, const char *path, Change old, Change new)
{
    bool nested_changes = (old.nested && old.nested->dirty) || (new.nested &&new.nested->dirty);

    if (old.mode == new.mode && git_oid_equal(&old.id, &new.id) && !nested_changes)
        g_tree_remove(difference, path);
    else
        record(difference, g_strdup(path), old.mode == GIT_FILEMODE_COMMIT ? old.mode : new.mode,
               &new.id);
}

static GTree *compare(const Snapshot *old, const Snapshot *new, bool uncommitted, GError **error)
{
    g_autoptr(git_tree) old_tree = NULL;
    g_autoptr(git_tree) new_tree = NULL;
    if (!snapshot_tree(old, &old_tree, error) || !snapshot_tree(new, &new_tree, error))
        return NULL;

    g_autoptr(GTree) difference = changes_new();
    Walk walk = {repo_git(new->repo), difference, uncommitted};
    int code = compare_trees(&walk, old_tree, new_tree, "");
    if (code < 0) {
        repo_fail(error, code, "cannot compare two commits");
        return NULL;
    }

    GTree *changes[] = {old->changes, new->changes};
    for (size_t i = 0; uncommitted && i < G_N_ELEMENTS(changes); i++) {
        for (GTreeNode *node = g_tree_node_first(changes[i]); node; node = g_tree_node_next(node)) {
            const char *path = g_tree_node_key(node);
            reconsider(difference, path, state_of(old, old_tree, path),
                       state_of(new, new_tree, path));
        }
    }
    return g_steal_pointer(&difference);
}

GTree *difference_of_commits(const Snapshot *old, const Snapshot *new, GError **error)
{
    return compare(old, new, false, error);
}

GTree *difference_of_snapshots(const Snapshot *old, const Snapshot *new, GError **error)
{
    return compare(old, new, true, error);
}

GPtrArray *snapshot_changed_paths(const Snapshot *old, const Snapshot *new, GError **error)
{
    g_autoptr(GTree) difference = difference_of_snapshots(old, new, error);
    if (!difference)
        return NULL;

    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (GTreeNode *node = g_tree_node_first(difference); node; node = g_tree_node_next(node)) {
        const Change *change = g_tree_node_value(node);
        const char *ending = change->mode == GIT_FILEMODE_COMMIT ? "/" : "";
        g_ptr_array_add(paths, g_strconcat(g_tree_node_key(node), ending, NULL));
    }
    return paths;
}
