#pragma once

#include "gate/run/options.h"

/* Makes sure, before the long work, that --out can be written, and clears an earlier run's reports.
 */
bool deliver_prepare(const Options *options, GError **error);

/* Settles the result, prints its table, writes the reports and, with --post, publishes it. Whatever
 * fails here is logged, and is exit code 2 unless a regression outranks it. */
ExitCode deliver(Result *result, const Options *options);
