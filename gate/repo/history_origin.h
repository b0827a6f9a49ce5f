/* Fetches from origin with the git program. Only objects arrive: no ref changes.
 * $GITHUB_TOKEN is offered to $GITHUB_SERVER_URL, and to no other server. */
#pragma once

#include "gate/repo/repo.h"

bool history_is_shallow(Repo *repo);

/* Makes a commit present, by its id. A shallow clone gets `depth` generations of it, itself
 * counted; a full clone stays full. What cannot be had is ERROR_MISSING. */
bool history_fetch(Repo *repo, const char *commit, unsigned depth, GError **error);

/* The tip of a branch of origin as this clone last saw it, or else fetched. */
char *history_branch_tip(Repo *repo, const char *branch, GError **error);

/* The tip of origin/HEAD, origin/main, origin/master, main or master: the first that is here. */
char *history_default_tip(Repo *repo, GError **error);
