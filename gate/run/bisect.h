/* Finds the commits that made cases slower. */
#pragma once

#include "gate/run/session.h"

/* Searches between two commits for the named cases, and adds what it finds to the session's result:
 * culprits, slopes, trails and notes. The result's cases are left alone.
 *
 * Passing --deadline is no error: it leaves the result's `remainders`. The same call then replays
 * its comparisons from the cache; where that is gone, a call on each remainder goes on. */
bool bisect_cases(Session *session, const char *good, const char *bad, const GPtrArray *names,
                  GError **error);

/* The command: first finds the cases in which `bad` is slower than `good`. Both are revisions. */
ExitCode bisect(const Options *options, const char *good, const char *bad, GError **error);
