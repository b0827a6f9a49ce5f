/* Change points: the places where a series of logarithms moves to another level, and stays.
 *
 * Least squares propose places at every scale. Each must then pass tests that outliers, a second
 * mode and a slope do not pass, against the levels on either side of it. */
#pragma once

#include <stddef.h>

/* A level needs so many values. */
enum { STEPS_SHORTEST_LEVEL = 3 };

/* Writes the first index of each new level, in rising order, and returns how many there are.
 * `places` has room for `count` of them. The values are finite. */
size_t steps_find(const double *values, size_t count, size_t *places);

/* The medians of the values next to `place`, within [start, place) and [place, end). */
void steps_levels(const double *values, size_t start, size_t place, size_t end, double levels[2]);
