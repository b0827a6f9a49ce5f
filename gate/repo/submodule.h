/* Where the commits of a private copy's submodule are to be had. */
#pragma once

#include "gate/repo/private.h"

/* The user's clone of it, checked out or not; or NULL. `parent` is the user's, and may be NULL. */
Repo *submodule_find_clone(git_submodule *submodule, Repo *parent);

/* The address from which `git submodule update --init` would clone it. */
char *submodule_url(git_submodule *submodule, Repo *parent);

/* Whether that command would leave it out. */
bool submodule_is_switched_off(git_submodule *submodule);
