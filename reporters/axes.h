/* Cases that differ in one axis only. */
#pragma once

#include "gate/model/case.h"

#define IMPLEMENTATION_AXIS "impl"

typedef struct {
    char *name; /* the cases' name, with "*" for the axis's value */
    const char *axis;
    GPtrArray *cases;  /* Case */
    GPtrArray *values; /* each case's, as text */
} Series;

/* How the cost grows along a numeric axis: as its value to this power. NAN for a side that has too
 * few points, or too narrow a range, to tell. */
typedef struct {
    Series *series;
    double exponents[SIDE_COUNT];
} Scaling;

enum { MOST_IMPLEMENTATIONS = 8 };

/* One benchmark's series along `impl`. */
typedef struct {
    char *benchmark;
    GPtrArray *series;
    GPtrArray *implementations; /* names; the first is what speed-ups are counted from */
} Contest;

typedef struct {
    GPtrArray *series;
    GPtrArray *scalings; /* those that grew steeper first */
    GPtrArray *contests;
} Axes;

/* From the cases with a positive median at the head. It points into them. */
Axes *axes_study(const GPtrArray *cases);
void axes_free(Axes *axes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Axes, axes_free)

/* The value of the series's case at `index`; NAN unless it is a positive number. */
double series_number(const Series *series, unsigned index);
const Case *series_find(const Series *series, const char *value);

/* The head grows faster than the base by a good part of a power, and a case regressed by it. */
bool scaling_steepened(const Scaling *scaling);

/* What tells a contest's series apart, such as "n=1024". */
char *contest_row_name(const Contest *contest, const Series *series);
