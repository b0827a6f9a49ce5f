/* Two perfgates on one machine never measure at the same time. */
#pragma once

#include "gate/measure/engine.h"

/* Waits for the machine, and returns a descriptor to close when done; -1 on error. */
int turn_take(double deadline_s, GError **error);

/* Waits for the machine and runs the engine on the real clock, ending by the deadline at the
 * latest. Gives the time at which the measuring began; NAN on error. */
double turn_measure(Campaign campaign, double deadline_s, GError **error);
