/* The commands that measure for the baseline. */
#pragma once

#include "gate/run/session.h"

/* Measures the session's head, which has to be a commit, records it and bisects what has crept. */
bool refresh_run(Session *session, GError **error);

/* Records every `stride`th first-parent commit of "FROM..TO" that lacks a record, oldest first. */
bool refresh_backfill(Session *session, const char *range, unsigned stride, GError **error);

/* Warns if the working tree differs from the session's head, which it took the place of. */
void refresh_warn_of_uncommitted(Session *session);
