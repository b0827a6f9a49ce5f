/* One case on one side, run so that it can be watched from outside. */
#pragma once

#include "gate/measure/driver.h"

#include <sys/types.h>

typedef struct {
    const Program *program;
    const Case *c;
    double seconds; /* how long a loop goes on */
    double deadline_s;
} Workload;

/* Whether the case's program can repeat it alone. Then only the last `seconds` before it ends are
 * the case's: the rest is set-up. Otherwise one run is one iteration. */
bool workload_loops(const Workload *workload);

/* Called at once, and then after each pause. `leader` is the shell, and leads a process group. */
typedef void (*Watcher)(pid_t leader, void *data);

bool workload_run(const Workload *workload, double pause_s, Watcher watch, void *data,
                  GError **error);
