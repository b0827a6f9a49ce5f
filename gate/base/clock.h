#pragma once

#include <glib.h>

/* Monotonic seconds. Deadlines are points on this clock; INFINITY is none. */
static inline double clock_now_s(void)
{
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}
