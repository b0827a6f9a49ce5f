/* How a case stands against its rolling baseline. */
#pragma once

#include "gate/model/metric.h"

typedef struct {
    unsigned runs;
    double median;
    Verdict verdict;
    GArray *history; /* the window's values, oldest first */
} Standing;

extern const Schema standing_schema;
