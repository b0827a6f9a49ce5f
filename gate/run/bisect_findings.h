/* Turns what a search learned about a line of commits into the parts of a result. */
#pragma once

#include "gate/bisect/subject.h"
#include "gate/run/bisect_probe.h"

/* Adds the subject's culprits to `culprits`, and notes those that were undone. */
bool findings_add_culprits(const ProbeLine *line, const Subject *subject, GPtrArray *culprits,
                           GError **error);

/* Adds the subject's trail and slopes to the result, and warns of what stays unexplained. */
bool findings_add_course(const ProbeLine *line, const Subject *subject, GError **error);
