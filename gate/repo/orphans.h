#pragma once

#include "gate/repo/repo.h"

/* Those of `commits` that no branch, tag or HEAD reaches any more, as a set of full ids. The clone
 * must have them all. */
GHashTable *orphans_among(Repo *repo, const GPtrArray *commits, GError **error);
