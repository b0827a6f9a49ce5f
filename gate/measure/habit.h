/* How a benchmark behaves when it runs alone for a while, read from consecutive short slices. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    double iterations;
    double cost_ns;
    double span_ns;
} Stride;

typedef struct {
    double pace_ns;    /* the mean span of an iteration */
    double fastest_ns; /* the least cost of an iteration in any slice */
    double settle_ns;  /* until it first ran at its later speed */

    /* 0 for a steady benchmark. Otherwise a shorter run misses part of the cost: stalls come that
     * far apart, or it slows with age. */
    double period_ns;
} Habit;

/* `count` is at least 1. */
Habit habit_of(const Stride *strides, size_t count);
