#pragma once

#include "gate/run/options.h"

/* Puts the result's chart on the baseline branch, and returns its address for a comment. NULL where
 * all is well or nothing can host it; a comment does without. */
char *publish_chart(const Result *result, const Options *options);
