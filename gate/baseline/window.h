/* A case's window, and the test of a new value against it.
 *
 * The test is a prediction interval for one more run, from Student's t on the logarithms of the
 * window's medians. It therefore follows the spread between runs on that machine. */
#pragma once

#include "gate/baseline/ledger.h"
#include "gate/model/standing.h"

enum { WINDOW_FEWEST_RUNS = 5 };

typedef struct {
    unsigned size;
    double error_rate; /* for each test */
    GArray *critical;  /* pairs of t values, by the number of runs; worked out when first needed */
} WindowTest;

/* The promise of 1 in 100 is divided among `tests`. */
WindowTest *window_test_new(unsigned size, unsigned tests);
void window_test_free(WindowTest *test);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WindowTest, window_test_free)

/* Fills in the standing of a metric's head against the last points of one setup, since their last
 * step or waiver. Without a head, only the window is described. `track` and `primary`, which has
 * the case's waivers, may be NULL. */
void window_judge(WindowTest *test, const Track *track, const Track *primary, const char *setup,
                  const Metric *metric, double threshold, Standing *standing);
