#pragma once

#include "gate/run/session.h"

/* Measures the head, and judges it against its base and the baseline. */
bool check_run(Session *session, GError **error);

/* Only measures the head. */
bool check_measure_alone(Session *session, GError **error);
