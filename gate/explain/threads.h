/* Finds and holds the threads of a child and its descendants.
 *
 * A process may trace its own descendants without any privilege, whereas perf_event_open() is
 * closed to users on Debian and Ubuntu, and in containers. */
#pragma once

#include "gate/base/error.h"

#include <sys/types.h>

typedef struct {
    pid_t process, id;
} Thread;

/* A GArray of the threads that run now. Where all wait, the youngest process's first thread. */
GArray *threads_at_work(pid_t leader);

/* Stops the thread, calls `inspect` and lets it go on. A thread that ends meanwhile is passed over.
 * False, with errno set, where it cannot be traced. */
bool thread_inspect(Thread thread, pid_t leader, void (*inspect)(Thread, void *), void *data);
