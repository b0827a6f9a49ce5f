/* Commit statuses. */
#pragma once

#include "gate/github/api.h"

typedef struct {
    const char *commit;
    const char *context;
    const char *state; /* "success", "failure" or "error" */
    const char *description;
    const char *url; /* may be NULL */
} Status;

/* The description is cut to what GitHub takes. */
bool status_publish(Api *api, const Status *status, GError **error);
