#pragma once

#include "gate/run/stage.h"

/* After the verdicts: profiles the cases that regressed, and finds the machine's ceilings. It
 * takes a turn on the machine for that, and does without where it gets none. */
void explaining_run(Session *session, const GPtrArray *stages, GPtrArray *cases);
