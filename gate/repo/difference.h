/* What lies at a path of a snapshot, and where two snapshots differ. */
#pragma once

#include "gate/repo/changes.h"

/* The tree of the snapshot's commit. *tree is NULL where it has no commit. */
bool snapshot_tree(const Snapshot *snapshot, git_tree **tree, GError **error);

/* The mode and id at `path`; both 0 where there is no file or submodule. `tree` may be NULL. */
Change tree_state(const git_tree *tree, const char *path);

/* Where two commits differ, as Changes that hold the new mode and id. */
GTree *difference_of_commits(const Snapshot *old, const Snapshot *new, GError **error);

/* The same, counting uncommitted changes. A submodule that is gone keeps its mode. */
GTree *difference_of_snapshots(const Snapshot *old, const Snapshot *new, GError **error);
