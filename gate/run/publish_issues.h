#pragma once

#include "gate/github/api.h"
#include "gate/run/options.h"

/* An issue for each culprit. A refresh also closes those whose cases it finds well again. */
bool publish_issues(Api *api, const Result *result, const Options *options, const char *run_url,
                    GError **error);
