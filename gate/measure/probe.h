/* Before its rounds, each side of a case runs alone for a while, on all CPUs. That shows what short
 * turns on one CPU would hide: periodic costs, threads, a large working set, a loop with no body.
 */
#pragma once

#include "gate/measure/driver.h"

/* Fills in the traits of the trial's Subject, and runs the benchmark's own check. */
void probe_case(Trial *trial, const Round *round);

/* The base is first watched only briefly. This watches it in full, and is false if that changes
 * the traits. */
bool probe_vouch(Trial *trial, const Round *round);
