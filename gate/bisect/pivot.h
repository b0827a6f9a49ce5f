/* Which commit to try next. */
#pragma once

#include <stdbool.h>

/* A position strictly between `low` and `high`, or 0 when none is worth trying. Both arrays are
 * indexed by position. A commit that is built costs nothing, and comes first. Around unusable
 * commits the edges are found by halving, and a limited number of places between them are tried. */
unsigned pivot_choose(unsigned low, unsigned high, const bool *built, const bool *unusable);
