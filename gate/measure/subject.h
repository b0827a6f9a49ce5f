/* A case of a suite that is linked with perfgate's harness. */
#pragma once

#include "gate/measure/plan.h"
#include "gate/measure/worker.h"

typedef struct {
    unsigned index[SIDE_COUNT];    /* in each program's list */
    double idle_bytes[SIDE_COUNT]; /* each program's memory before it opens a case */
    double cache_bytes;            /* of one core */
    Traits traits;
} Subject;

/* Starts one side and asks for the trial's case, whose state is a Subject. */
Worker *subject_open(const Trial *trial, Side side, const char *extra, double deadline_s);

/* Stops the trial's side if its worker failed or skipped. True when the worker is fine. */
bool subject_goes_on(Trial *trial, Side side, const Worker *worker);
