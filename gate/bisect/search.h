/* Finds the steps in each curve's cost along a line of commits.
 *
 * One curve leads a descent, which halves a slower piece and keeps the heavier half until one
 * step is left. The descent may err, for it accuses nobody: the step is then put to the proof, for
 * all curves that it might explain, and what lies before and after it is compared afresh. A piece
 * that is still slower holds another culprit, a slope, or the culprit that a wrong turn missed, and
 * is searched in the same way.
 *
 * The questions depend on the answers alone, so that recorded answers replay a search. */
#pragma once

#include "gate/bisect/curve.h"

/* `curves` holds Curve, new and all of one length. After an error they keep what was found. */
bool search_line(const GPtrArray *curves, const Oracle *oracle, GError **error);
