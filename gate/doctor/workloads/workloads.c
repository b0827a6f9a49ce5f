/* The workloads under perfgate's harness. -DEXTRA=50 plants 5% more work. */
#include "workloads.h"

#include <perfgate.h>

#ifndef EXTRA
#define EXTRA 0
#endif

static const char *const *names(void)
{
    static const char *list[WORKLOAD_COUNT + 1];

    for (size_t i = 0; i < WORKLOAD_COUNT; i++)
        list[i] = WORKLOADS[i].name;
    return list;
}

static void work(pg_bench *b)
{
    const Workload *workload = WORKLOADS;
    while (strcmp(workload->name, pg_axis_text(b, "kind")) != 0)
        workload++;

    Data data = workload_data(workload);
    size_t units = pg_opaque((size_t)WORK + EXTRA);
    while (pg_timing(b))
        pg_keep(workload->run(&data, workload->step, units));
    free(data.words);
}
PG_BENCHMARK(work, PG_AXIS_FROM("kind", names));
