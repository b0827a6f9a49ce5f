/* Telling GitHub about a settled result. */
#pragma once

#include "gate/run/options.h"

/* The job summary, annotations and outputs, which need no token. Does nothing outside Actions. */
void publish_locally(const Result *result, const Options *options);

/* --post, once the reports are written: the comment and the commit status, or for a bisect or a
 * refresh the culprits' issues. A fork's read-only token is no failure. */
bool publish(const Result *result, const Options *options, GError **error);

/* As publish(), for a result that was read from a file. Under workflow_run, that may be a fork's:
 * its acceptances and its verdict are then worked out again. */
bool publish_stored(Result *result, const Options *options, GError **error);

/* The pull request of the CI event, or 0. */
unsigned publish_pull_request(void);
