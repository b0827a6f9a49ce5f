/* Searches the line between two commits, and then the branches of guilty merges. */
#pragma once

#include "gate/run/bisect_probe.h"

/* From `good` to `bad`, or from where the two parted, which a note then says. It has one commit
 * when `bad` is an ancestor of `good`. */
GPtrArray *hunt_line(Session *session, const char *good, const char *bad, GError **error);

/* `tracks` holds Track. The findings go to the session's result; after an error, those culprits
 * that are final. */
bool hunt(Probe *probe, const GPtrArray *commits, const GPtrArray *tracks, GError **error);

/* `name` has to outlive the track, which is freed with g_free(). */
void hunt_add_track(GPtrArray *tracks, const char *name);
