/* `time:` suites: the wall time, CPU time and peak memory of any command. */
#pragma once

#include "gate/measure/driver.h"

/* The caller fills in the programs. */
Driver *timed_driver_new(void);
