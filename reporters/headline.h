#pragma once

#include "gate/model/result.h"
#include "reporters/table.h"

typedef struct {
    char *phrase; /* the verdict in one sentence */
    Tone tone;    /* good only where all that was asked for was measured, and passed */
} Headline;

Headline headline_of(const Result *result);
