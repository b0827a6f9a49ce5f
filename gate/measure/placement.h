/* Where and how urgently perfgate runs, and with it the children that it starts. No setting of the
 * system is changed, and what is not permitted is left as it is. */
#pragma once

#include <sched.h>

typedef struct {
    cpu_set_t allowed;
} Placement;

/* Keeps to the current CPU until placement_release(), so that a pair of processes shares one.
 * That hides lost parallelism, so it is only for benchmarks known to use one thread. */
Placement placement_pin(void);
void placement_release(const Placement *placement);

/* Returns the niceness to restore. */
int placement_raise_priority(void);
void placement_restore_priority(int niceness);
