/* Talks to one unchanged Google Benchmark program, of any release from 1.6 on. */
#pragma once

#include "gate/formats/reading.h"
#include "gate/measure/driver.h"

typedef struct {
    const Program *program;
    char *output_path;
    bool wants_time_suffix; /* from 1.8 on, --benchmark_min_time takes "0.5s" and not "0.5" */
    double startup_s;       /* what a run without benchmarks costs */
    long startup_waits;     /* and how often it waits */
} GoogleProgram;

typedef struct {
    double min_time_s;
    unsigned repetitions;
} GoogleSize;

typedef struct {
    Reading *reading;
    double cost_s; /* beyond the start-up */
    double memory_bytes;
    bool solitary;    /* one thread, which never waited for anything */
    bool interrupted; /* and other work had its CPU for a while */
} GoogleRun;

/* The names of the benchmarks, as strings. Fills in all of `google` but the program. */
GPtrArray *google_program_list(GoogleProgram *google, double deadline_s, GError **error);

/* Runs the named benchmarks in one process. `random` moves its stack. Where the program has none of
 * them, the reading is empty. */
bool google_program_run(const GoogleProgram *google, const GPtrArray *names, GoogleSize size,
                        const Round *round, GoogleRun *run, GError **error);
