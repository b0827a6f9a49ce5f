/* From what a harness wrote to a trial's rounds. */
#pragma once

#include "gate/formats/reading.h"
#include "gate/measure/driver.h"

/* The trial's name within its suite, as a Reading has it. */
const char *observe_name(const Trial *trial);

/* Stops the side of the trial unless the entry holds a valid measurement. */
void observe_check(Trial *trial, Side side, const Entry *entry);

/* Adds a round to each metric that all running sides have. Their entries have passed the check. */
void observe_add_round(Trial *trial, const Entry *const entries[SIDE_COUNT]);
