/* The commands that change the baseline without measuring. Each returns the lines to print. */
#pragma once

#include "gate/run/session.h"

/* Accepts the crept cases that match, as the last refresh saw them. Where none has crept, accepts
 * all that match, as they are at the session's head. */
char *upkeep_accept(Session *session, const char *glob, const char *reason, GError **error);

/* Removes the records that are not among the last `keep` of any case. */
char *upkeep_prune(Session *session, unsigned keep, bool dry_run, GError **error);

/* `suite` may be NULL. With `same_machine`, the data counts as this machine's. */
char *upkeep_import(Session *session, const char *path, const char *suite, bool same_machine,
                    GError **error);
