/* Walks over commits. They follow the parents that each commit lists, since libgit2's own walks
 * fail at the edge of a shallow clone, and fetch from origin what such a clone lacks.
 *
 * What cannot be had is ERROR_MISSING, with the command that completes the clone. A range
 * `from..to` is, as in git, what `to` reaches and `from` does not. Lists hold commit ids as
 * strings, and no commit comes before its first parent. */
#pragma once

#include "gate/repo/history_origin.h"

/* Every commit of the range, also those of merged branches. */
GPtrArray *history_range(Repo *repo, const char *from, const char *to, GError **error);

/* The commits of the range that first parents lead to, `to` last. A NULL `from` is the
 * whole history. */
GPtrArray *history_first_parents(Repo *repo, const char *from, const char *to, GError **error);

/* An unbroken line from an ancestor to `to`, both included. It follows first parents, except where
 * only another parent leads to `from`. */
GPtrArray *history_line(Repo *repo, const char *from, const char *to, GError **error);

/* `a` itself when it is an ancestor of `b`. */
char *history_merge_base(Repo *repo, const char *a, const char *b, GError **error);

/* A commit is its own ancestor. False, too, where the history cannot be had. */
bool history_is_ancestor(Repo *repo, const char *ancestor, const char *of);
