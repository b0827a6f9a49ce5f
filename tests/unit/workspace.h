/* A scratch folder with an empty repository in it, a home and a cache. */
#pragma once

#include "gate/repo/snapshot.h"

/* A fixture: the repository becomes the current folder. */
void workspace_set_up(void);
void workspace_tear_down(void);

Repo *workspace_repo(void);

/* Runs a script that must succeed. It may call `commit`, which commits everything. */
void workspace_run(const char *script);

/* NULL is the working tree. */
Snapshot *workspace_snapshot(const char *revision);
