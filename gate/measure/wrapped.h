/* Suites of other harnesses: runs the user's command as it is, and reads what that wrote. */
#pragma once

#include "gate/measure/driver.h"

/* The caller fills in the programs. */
Driver *wrapped_driver_new(void);
