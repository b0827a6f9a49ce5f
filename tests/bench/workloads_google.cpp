// The workloads of `make bench-verdicts` as an ordinary Google Benchmark program.
//
// The file `settings` in its folder holds the units of work and the copies of each workload.
#include "workloads.h"

#include <benchmark/benchmark.h>

#include <fstream>
#include <string>

// Moves the code that follows, as an unrelated edit would.
#ifdef PADDING
#define TEXT(x) #x
#define SKIP(x) ".text\n.skip " TEXT(x)
__asm__(SKIP(PADDING));
#endif

static void measure(benchmark::State &state, const Workload *workload, size_t work)
{
    Data data = workload_data(workload);

    for (auto _ : state)
        benchmark::DoNotOptimize(workload->run(&data, workload->step, work));
    free(data.words);
}

int main(int argc, char **argv)
{
    size_t work = WORK;
    int copies = 1;

    std::ifstream("settings") >> work >> copies;
    for (const Workload &workload : WORKLOADS)
        for (int copy = 0; copy < copies; copy++) {
            std::string name = workload.name + ("/" + std::to_string(copy));
            benchmark::RegisterBenchmark(name.c_str(), measure, &workload, work);
        }
    benchmark::Initialize(&argc, argv);
    benchmark::RunSpecifiedBenchmarks();
}
