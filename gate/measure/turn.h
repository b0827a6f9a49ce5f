/* Two perfgates on one machine never measure at the same time. */
#pragma once

#include "gate/base/error.h"

/* Waits for the machine, and returns a descriptor to close when done; -1 on error. */
int turn_take(double deadline_s, GError **error);
