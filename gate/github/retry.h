/* Whether to ask GitHub again, and how long to wait first. It does no waiting itself. */
#pragma once

#include "gate/github/http.h"

typedef struct {
    double patience_s; /* for all waits and failed requests together; it scales every wait */
    double lost_s;
    double asked_s; /* the least wait that the last reply calls for; NAN: no repeat can help */
} Retry;

Retry retry_new(double patience_s);

/* How long one request may take. */
double retry_timeout_s(const Retry *retry);

/* Notes how a request ended. `reply` is NULL where none came. */
void retry_observe(Retry *retry, const Reply *reply, double took_s);

/* Whether the last request failed in a way that passes. */
bool retry_may_help(const Retry *retry);

/* The wait after so many failures in a row, now counted as spent. NAN: give up. */
double retry_next_wait_s(Retry *retry, unsigned failures);
