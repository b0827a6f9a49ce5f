/* The shape of a case's rounds. Turns are as short as they can be without changing what is
 * measured, since the closer the two sides run in time, the more noise they share. */
#pragma once

#include "gate/measure/habit.h"

/* What is known of a case: for each figure, that of the side which asks more. */
typedef struct {
    double pace_ns;
    double settle_ns;
    double period_ns;
    double setup_ns;  /* the first iteration included, if it is cold */
    bool cold;        /* the first iteration is slower than later ones */
    bool large;       /* the sides evict each other's data from the core's caches */
    double rewarm_ns; /* of a large case: until it is back to speed after the other's turn */
    bool parallel;
    bool spins; /* its threads burn CPU between turns */
} Traits;

/* Both sides run the same numbers of iterations. */
typedef struct {
    double first_warm; /* at most; each round draws its own, from half of it up */
    double warm;       /* before each later slice */
    double iterations; /* of a slice */
    unsigned turns;    /* slices of each side */
} Plan;

Plan plan_for(const Traits *traits);
