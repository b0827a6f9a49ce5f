/* A fixed state of the project's files: a commit, the working tree, or a folder already built. */
#pragma once

#include "gate/repo/repo.h"

typedef struct {
    char *commit; /* for the working tree, the commit that it lies on; NULL if there is none */
    char *subject;
    bool dirty;   /* the working tree, and it differs from its commit */
    char *folder; /* absolute; set for a folder that is already built */

    /* For gate/repo alone: */
    Repo *repo;     /* must outlive the snapshot */
    GTree *changes; /* the uncommitted Changes, by path */
} Snapshot;

/* A NULL revision is the working tree: its changes, and the untracked files that git does not
 * ignore. Files that change after this call do not change the snapshot. */
Snapshot *snapshot_take(Repo *repo, const char *revision, GError **error);

/* Needs no repository. Takes the commit from the folder, if that is a checkout. */
Snapshot *snapshot_of_folder(const char *folder, GError **error);

void snapshot_free(Snapshot *snapshot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Snapshot, snapshot_free)

/* A file, by its path from the top. An absent one is ERROR_MISSING. */
char *snapshot_read(const Snapshot *snapshot, const char *path, size_t limit, size_t *length,
                    GError **error);

/* The paths that differ, as sorted strings; a submodule's ends in a slash. Neither snapshot is a
 * folder. */
GPtrArray *snapshot_changed_paths(const Snapshot *old, const Snapshot *new, GError **error);

/* Whether a path matches one of the globs of `sources` or `paths`. `*` stays within a name and `**`
 * crosses folders; a glob that matches a folder matches all within it. A path that ends in a slash
 * matches if anything within it could. */
bool snapshot_path_matches(const GPtrArray *globs, const char *path);
