/* However perfgate ends, SIGKILL included, its children end and its scratch folder goes.
 *
 * A helper process does that when it sees perfgate's end of a pipe close. Nothing else needs to
 * handle an interruption, provided that it writes files with file_write(). */
#pragma once

#include "gate/base/error.h"

#include <sys/types.h>

/* Later calls do nothing. */
bool janitor_start(GError **error);

/* After janitor_start(): process groups to kill at the end. */
void janitor_watch(pid_t group);
void janitor_forget(pid_t group);

/* A new, empty, private folder that lasts until perfgate ends. */
char *janitor_scratch_folder(GError **error);
