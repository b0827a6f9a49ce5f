/* Drivers for the suites that are not linked with perfgate's harness. */
#pragma once

#include "gate/measure/driver.h"

/* For every Format but FORMAT_PERFGATE. The sides that exist have one format. */
Driver *foreign_driver_new(const Program programs[SIDE_COUNT]);
