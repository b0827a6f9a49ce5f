/* The driver for suites that are linked with perfgate's harness. */
#pragma once

#include "gate/measure/driver.h"
#include "gate/model/machine.h"

Driver *native_driver_new(const Program programs[SIDE_COUNT], const Machine *machine);
