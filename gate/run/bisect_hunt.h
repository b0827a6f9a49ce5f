/* Searches the line between two commits, and then the branches of guilty merges. */
#pragma once

#include "gate/run/bisect_witness.h"

/* From `good` to `bad`, or from where the two parted, which a note then says. It has one commit
 * when `bad` is an ancestor of `good`. */
GPtrArray *hunt_line(Session *session, const char *good, const char *bad, GError **error);

/* `quarries` holds Quarry. The findings go to the session's result; after an error, those culprits
 * that are final. */
bool hunt(Witness *witness, const GPtrArray *commits, const GPtrArray *quarries, GError **error);

/* `name` has to outlive the quarry, which is freed with g_free(). */
void hunt_add_quarry(GPtrArray *quarries, const char *name);
