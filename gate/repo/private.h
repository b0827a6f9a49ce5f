/* What the files of gate/repo share. */
#pragma once

#include "gate/repo/repo.h"

#include <git2.h>

git_repository *repo_git(Repo *repo);

/* Sets the error to the context and libgit2's last message, and returns false. GIT_ENOTFOUND as
 * `code` gives ERROR_MISSING. */
bool repo_fail(GError **error, int code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Runs the git program in the repository and returns its output. NULL ends `arguments`. */
char *repo_run_git(Repo *repo, const char *const *arguments, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_repository, git_repository_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_object, git_object_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_commit, git_commit_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_tree, git_tree_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_tree_entry, git_tree_entry_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_blob, git_blob_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_reference, git_reference_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_remote, git_remote_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_diff, git_diff_free)
