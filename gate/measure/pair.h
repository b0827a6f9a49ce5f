/* One round of a probed case: a fresh process for each side, taking turns. */
#pragma once

#include "gate/measure/driver.h"

void pair_run_round(Trial *trial, const Round *round);
