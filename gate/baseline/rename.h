/* The `renamed-from` rules, which carry a case's history over to its new name. */
#pragma once

#include "gate/model/config.h"

/* The names that a recorded name has had since, in the order of the rules, as strings. What each
 * wildcard of `renamed-from` matches takes the place of the same wildcard of `match`. */
GPtrArray *rename_successors(const GPtrArray *rules, const char *name);
