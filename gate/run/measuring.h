/* A session's turn at the machine. */
#pragma once

#include "gate/run/session.h"

/* Waits until no other perfgate measures, and runs the engine on `trials`. The goal has its error
 * rate and budget filled in. Adds the time to the session's result. */
bool measuring_run(Session *session, GPtrArray *trials, const Goal *goal, GError **error);
