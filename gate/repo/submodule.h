/* A private copy's submodules, and where their commits are to be had. */
#pragma once

#include "gate/repo/private.h"

typedef struct {
    char *name, *path;
    git_oid id;        /* from the index; zero where that does not have it */
    char *url;         /* from which `git submodule update --init` would clone it */
    bool switched_off; /* that command would leave it out */
} Submodule;

/* Those of .gitmodules. `parent` is the user's repository behind the copy, and may be NULL. */
GPtrArray *submodule_list(const char *copy, Repo *parent, GError **error);

/* The user's clone of it, checked out or not; or NULL. */
Repo *submodule_find_clone(const Submodule *submodule, Repo *parent);
