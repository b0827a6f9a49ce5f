/* How a working tree differs from its commit. */
#pragma once

#include "gate/repo/private.h"
#include "gate/repo/snapshot.h"

typedef struct {
    git_filemode_t mode; /* GIT_FILEMODE_UNREADABLE, which is 0, for a deleted file */
    git_oid id;          /* of the bytes as they lie on disk, or a submodule's commit */
    char *saved;         /* a scratch file with those bytes; a link's are its target */
    bool added;          /* new, and in the index */
    Snapshot *nested;    /* the working tree of a submodule, or of a repository within ours */
} Change;

/* Changes by path, in order. */
GTree *changes_new(void);

/* Adds the present state of each path that `git status` lists. */
bool changes_capture(GTree *changes, Repo *repo, GError **error);

/* Makes `path` what the change says. It is not one to a submodule. */
bool change_apply(const Change *change, const char *path, GError **error);
