/* What the system says about its fitness for measuring. Nothing is changed. */
#pragma once

#include "gate/model/machine.h"

/* A line for each fact, and below each problem its remedy. `root` is "" but in tests, where it
 * holds a made-up /proc and /sys. */
char *fitness_describe(const Machine *machine, const char *root);
