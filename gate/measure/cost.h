/* What a slice cost the benchmark, as against what it lost to others on the machine. */
#pragma once

#include "gate/harness/protocol.h"

/* Whether other threads or processes do part of the work. */
bool cost_is_parallel(const PgReading *reading);

/* The share of the wall time in which something else had the CPU. Sleeping and waiting on a lock
 * are the benchmark's own. In a parallel one it may be its own threads that have the CPU, so
 * nothing counts as lost. */
double cost_lost_share(const PgReading *reading, bool parallel);

double cost_ns(const PgReading *reading, bool parallel);

/* How far the slice carries a benchmark along, resets included. */
double cost_span_ns(const PgReading *reading, bool parallel);
