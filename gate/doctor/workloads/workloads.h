/* The workloads of `perfgate doctor` and `make bench-verdicts`, for any harness, in C or C++.
 *
 * An iteration does `work` units, nominally WORK. Asking for 5% more units plants a slowdown of 5%
 * in code that is otherwise the same. An iteration too short to divide owes the remainder, and pays
 * it a few iterations later.
 */
#pragma once

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { WORK = 1000 };

typedef struct {
    uint64_t *words;
    size_t count;
    size_t position;
    uint64_t random;
    size_t owed;
    double real;
} Data;

typedef struct {
    const char *name;
    size_t bytes;
    size_t step; /* words that one unit of a sweep reads */
    int linked;  /* the words form one cycle through all cache lines */
    uint64_t (*run)(Data *data, size_t step, size_t work);
} Workload;

static inline uint64_t next_random(uint64_t *state)
{
    *state ^= *state << 13;
    *state ^= *state >> 7;
    *state ^= *state << 17;
    return *state;
}

static inline uint64_t arithmetic(Data *data, size_t step, size_t work)
{
    double x = (double)data->words[0];

    for (size_t i = 0; i < step * work; i++)
        x = x * 0.999 + 1.5;
    return (uint64_t)x;
}

static inline uint64_t branchy(Data *data, size_t step, size_t work)
{
    uint64_t random = data->random;
    uint64_t sum = 0;

    for (size_t i = 0; i < step * work; i++)
        if (next_random(&random) & 64) {
            __asm__ volatile(""); /* keeps this a branch */
            sum += data->words[i % 256];
        }
    data->random = random;
    return sum;
}

static inline uint64_t allocating(Data *data, size_t step, size_t work)
{
    void *live[64] = {0};

    for (size_t i = 0; i < step * work; i++) {
        uint64_t random = next_random(&data->random);
        free(live[random % 64]);
        live[random % 64] = malloc(16 + (random >> 8) % 2000);
    }
    for (size_t i = 0; i < 64; i++)
        free(live[i]);
    return data->random;
}

/* Each call waits for the one before, so an extra one costs as much as any other. That would not
 * hold for an integer, which some processors pass on through memory at no cost, some of the time.
 */
__attribute__((noinline)) static void tiny_call(Data *data, size_t step)
{
    for (size_t i = 0; i < step; i++)
        data->real = data->real * 0.999 + 1.5;
}

static inline uint64_t tiny(Data *data, size_t step, size_t work)
{
    tiny_call(data, step);
    data->owed += work - WORK;
    if (data->owed >= WORK) {
        data->owed -= WORK;
        tiny_call(data, step);
    }
    return data->random;
}

static inline uint64_t sweep(Data *data, size_t step, size_t work)
{
    uint64_t sums[4] = {0};

    for (size_t unit = 0; unit < work; unit++) {
        if (data->position + step > data->count)
            data->position = 0;
        const uint64_t *words = data->words + data->position;
        for (size_t i = 0; i < step; i += 4)
            for (size_t lane = 0; lane < 4; lane++)
                sums[lane] += words[i + lane];
        data->position += step;
    }
    return sums[0] + sums[1] + sums[2] + sums[3];
}

static inline uint64_t chase(Data *data, size_t step, size_t work)
{
    size_t at = data->position;

    for (size_t i = 0; i < step * work; i++)
        at = data->words[at];
    data->position = at;
    return at;
}

static const Workload WORKLOADS[] = {
    {"arithmetic", 4096, 2, 0, arithmetic}, {"branchy", 4096, 4, 0, branchy},
    {"allocating", 4096, 1, 0, allocating}, {"tiny", 4096, 4, 0, tiny},
    {"l1", 16 << 10, 32, 0, sweep},         {"l2", 256 << 10, 32, 0, sweep},
    {"l3", 8 << 20, 1024, 0, sweep},        {"stream", 96 << 20, 1024, 0, sweep},
    {"chase", 4 << 20, 2, 1, chase},
};
enum { WORKLOAD_COUNT = sizeof WORKLOADS / sizeof *WORKLOADS };

/* The caller frees `words`. */
static inline Data workload_data(const Workload *workload)
{
    enum { LINE = 8 };
    size_t count = workload->bytes / sizeof(uint64_t);
    Data data = {
        (uint64_t *)aligned_alloc(64, workload->bytes), count, 0, 88172645463325252U, 0, 1};

    memset(data.words, 1, workload->bytes);
    if (!workload->linked)
        return data;

    /* Sattolo's shuffle leaves a single cycle. */
    for (size_t i = 0; i < count; i += LINE)
        data.words[i] = i;
    for (size_t line = count / LINE - 1; line > 0; line--) {
        size_t other = next_random(&data.random) % line * LINE;
        uint64_t held = data.words[line * LINE];
        data.words[line * LINE] = data.words[other];
        data.words[other] = held;
    }
    return data;
}
