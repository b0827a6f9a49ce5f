/* How near a case comes to what the machine can do: the roofline model, for one core. */
#pragma once

#include "gate/model/case.h"
#include "gate/model/machine.h"

typedef struct {
    double share;     /* of the ceiling that binds; NAN where the case cannot be rated */
    double ceiling;   /* in `unit` */
    const char *unit; /* FLOP/s or B/s */
    const char *bound;
    const char *word;
    const char *advice;
} Rating;

extern const char *const level_names[LEVEL_COUNT];

Rating rating_of(const Case *c, const Machine *machine);
