/* A case's history as a curve, and the steps in it. */
#pragma once

#include "gate/baseline/ledger.h"
#include "gate/model/standing.h"

/* Where a new level starts among `count` values, as rising indices of type size_t. `points` are
 * the values' own, whose paired rounds can prove a step that is too recent for the values to show.
 */
GArray *trend_step_places(const double *values, const Point *const *points, size_t count);

/* Fills in a trend and its steps, which `steps` takes. `places` gives each run's place in the
 * timeline, by the run's age. */
void trend_describe(const Track *track, Better better, const unsigned *places, Trend *trend,
                    GPtrArray *steps);
