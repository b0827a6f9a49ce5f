/* What is left to say when the search for steps is over. */
#pragma once

#include "gate/bisect/curve.h"

/* Marks each culprit that a later gain of the same size cancels. */
void rise_mark_undone(Curve *curve);

/* Fills curve->rises: the slowdowns that no confirmed step explains. */
bool rise_find_all(Curve *curve, const Oracle *oracle, GError **error);
