/* One quantity of one case, on both sides. NAN is what was not measured. */
#pragma once

#include "gate/base/schema.h"

typedef enum { SIDE_BASE, SIDE_HEAD, SIDE_COUNT } Side;
#define FOR_EACH_SIDE(side) for (Side(side) = SIDE_BASE; (side) < SIDE_COUNT; (side)++)

typedef enum {
    VERDICT_NONE, /* measured, and compared with nothing */
    VERDICT_REGRESSED,
    VERDICT_FAILED,
    VERDICT_INCONCLUSIVE,
    VERDICT_ACCEPTED,
    VERDICT_IMPROVED,
    VERDICT_NEW,
    VERDICT_REMOVED,
    VERDICT_SKIPPED,
    VERDICT_UNCHANGED,
    VERDICT_COUNT
} Verdict; /* in the order in which reports list them */
extern const char *const verdict_words[];

typedef enum { BETTER_LOWER, BETTER_HIGHER } Better;
extern const char *const better_words[];

typedef struct {
    double median;
    double p95;
    GArray *rounds; /* one value per fresh process; the sides' rounds pair up by index */
} Samples;

typedef struct {
    char *name; /* "time", "p95", "memory", "cpu", or a harness's own */
    char *unit; /* from units_normalise() */
    Better better;
    bool exact; /* the same in every run, so it needs no statistics */
    bool gated;
    Samples sides[SIDE_COUNT];
    double carried;     /* a change that the base already had; it is part of `change` */
    double change;      /* the head's cost over the base's, minus one; positive is worse */
    double interval[2]; /* of the change; infinite while there are too few rounds */
    Verdict verdict;
} Metric;

extern const Schema metric_schema;

/* Adds a round. A side that was not measured is NAN, in all of a metric's rounds or in none. */
void metric_add_round(Metric *metric, double base, double head);

/* How many rounds have both sides. */
unsigned metric_pairs(const Metric *metric);
