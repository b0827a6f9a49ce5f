/* Finds the commits that made cases slower. */
#pragma once

#include "gate/run/session.h"

/* Searches between two commits for the named cases, and adds what it finds to the session's result:
 * culprits, slopes, trails and notes. The result's cases are left alone.
 *
 * `*journal` is NULL, or what an earlier call with the same commits and names left there, on any
 * machine. It is replaced by a record of every comparison so far, also on an error such as
 * ERROR_DEADLINE, and no recorded comparison is built or measured again. */
bool bisect_cases(Session *session, const char *good, const char *bad, const GPtrArray *names,
                  cJSON **journal, GError **error);

/* The command: first finds the cases in which `bad` is slower than `good`. Both are revisions. */
ExitCode bisect(const Options *options, const char *good, const char *bad, GError **error);
