/* The rolling baseline's part in a check. */
#pragma once

#include "gate/run/session.h"

/* Sets the Standing of each measured case in the session's result, from the records that are
 * ancestors of `base`, or of the head where `base` is NULL, and notes drift. Under
 * --against baseline it sets the verdicts too. A store that cannot be read is a warning. */
void baseline_attach(Session *session, const Snapshot *base);
