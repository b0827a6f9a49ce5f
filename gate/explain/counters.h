/* The processor's event counters, on machines that have them and let users read them. */
#pragma once

#include "gate/explain/workload.h"

#include <stdint.h>

/* As perf_event_open() takes it. */
typedef struct {
    const char *name;
    uint32_t type;
    uint64_t config;
} Event;

enum { EVENT_COUNT = 4 };
extern const Event hardware_events[EVENT_COUNT];

/* The events in user code during one iteration, which takes `iteration_s`; NAN for those that
 * cannot be counted. Where none can, nothing is run. */
void counters_measure(const Workload *workload, const Event events[EVENT_COUNT], double iteration_s,
                      double counts[EVENT_COUNT]);
