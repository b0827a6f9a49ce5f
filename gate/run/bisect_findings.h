/* Turns what a search learned about a line of commits into the parts of a result. */
#pragma once

#include "gate/bisect/curve.h"
#include "gate/run/bisect_witness.h"

/* Adds the curve's culprits to `culprits`, and notes those that were undone. */
bool findings_add_culprits(const WitnessLine *line, const Curve *curve, GPtrArray *culprits,
                           GError **error);

/* Adds the curve's trail and slopes to the result, and warns of what stays unexplained. */
bool findings_add_course(const WitnessLine *line, const Curve *curve, GError **error);
