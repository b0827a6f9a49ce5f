#pragma once

#include "gate/base/error.h"

/* Writes what the repository of the current folder lacks of perfgate.yml, a benchmark and the
 * workflows, and says what it did. No file is replaced.
 *
 * `action` is what the workflows put after `uses:`. For NULL, the action is copied into the
 * repository. */
bool init_project(const char *action, GError **error);
