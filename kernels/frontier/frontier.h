/* A frontier is a vector clock: how far each of some timelines, its axes, has advanced. An axis
 * that is not listed stands at epoch 0. */
#pragma once

#include "base/isa.h"

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t axis, epoch;
} FrontierEntry;

/* Valid if the axes ascend strictly and no epoch is 0. Only validate() takes any other. */
typedef struct {
    FrontierEntry *entries;
    size_t count;
} Frontier;

/* Two bits: behind on some axis, and ahead on some axis. */
typedef enum { FRONTIER_EQUAL, FRONTIER_BEFORE, FRONTIER_AFTER, FRONTIER_CONCURRENT } FrontierOrder;

typedef struct {
    FrontierOrder (*compare)(Frontier a, Frontier b);
    /* Takes the later epoch on every axis. False, with nothing changed, if that needs more than
     * `capacity` entries. */
    bool (*merge)(Frontier *target, size_t capacity, Frontier source);
    /* Whether `current` has reached all of `wanted`. */
    bool (*is_satisfied)(Frontier wanted, Frontier current);
    /* The index of the first entry of `wanted` that `current` has not reached, or wanted.count. */
    size_t (*find_undominated)(Frontier wanted, Frontier current);
    bool (*validate)(Frontier frontier);
} Frontiers;
ISA_DISPATCH(Frontiers, frontiers);
