/* What a check compares with. */
#pragma once

#include "gate/run/session.h"

/* The commit that --base names, or the CI event implies, or else the merge base with the default
 * branch. What a shallow clone lacks is fetched. The caller deals with --base-dir.
 *
 * ERROR_MISSING when there is no base to be had; an unknown --base is ERROR_FAILED. */
Snapshot *base_choose(Session *session, GError **error);
