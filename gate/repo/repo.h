/* The user's repository. It is only read: files, index, refs and stash stay as they are.
 * Commits are named by 40 hex digits. Only gate/repo uses libgit2. */
#pragma once

#include "gate/base/error.h"

typedef struct Repo Repo;

/* Finds the repository that holds `folder`. */
Repo *repo_open(const char *folder, GError **error);
void repo_free(Repo *repo);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Repo, repo_free)

/* The top of the working tree. */
const char *repo_root(const Repo *repo);

/* An unknown revision is ERROR_MISSING. */
char *repo_resolve(Repo *repo, const char *revision, GError **error);

typedef struct {
    char *id;
    char *subject, *message, *author;
    gint64 time;   /* of the commit, in Unix seconds */
    GStrv parents; /* as the object lists them, also where a shallow clone lacks them */
} Commit;

/* A commit that this clone lacks is ERROR_MISSING. */
Commit *repo_commit(Repo *repo, const char *id, GError **error);
void commit_free(Commit *commit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Commit, commit_free)
