/* Which suites a comparison builds, and which of their cases it measures. */
#pragma once

#include "gate/run/comparison.h"

/* SuiteConfig, borrowed from the session. *skipped tells whether `paths` left any out. */
GPtrArray *selection_suites(Session *session, const Comparison *comparison, bool *skipped,
                            GError **error);

/* Of the `listed` cases, those that all shards together measure; borrowed. With `complete`, no
 * suite was left out, and a filter that matches nothing is an error. */
GPtrArray *selection_cases(Session *session, const Comparison *comparison, const GPtrArray *listed,
                           bool complete, GError **error);

/* This run's part of the selected cases; borrowed. */
GPtrArray *selection_shard(const Session *session, const Comparison *comparison,
                           const GPtrArray *selected);
