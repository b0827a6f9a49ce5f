/* Slowdowns that a short, pinned, robust measurement would miss. -DHEAD=1 plants them all. */
#include <perfgate.h>

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

#ifndef HEAD
#define HEAD 0
#endif

/* From library.c, which is linked as a shared library. */
size_t library_steps(void);

/* About 2 ns a step. */
enum { STEPS = 2000, STEPS_PER_SECOND = 500000000 };

__attribute__((noinline)) static double compute(size_t steps)
{
    double x = pg_opaque(1.0);
    for (size_t i = 0; i < steps; i++)
        x = x * 0.999 + 1.5;
    return x;
}

static void compute_in_loop(pg_bench *b, size_t steps)
{
    while (pg_timing(b))
        pg_keep(compute(steps));
}

static unsigned chance(unsigned outcomes)
{
    unsigned number = 0;
    return getrandom(&number, sizeof number, 0) > 0 ? number % outcomes : 0;
}

static void periodic(pg_bench *b)
{
    enum { PER_50_MS = STEPS_PER_SECOND / 20 / STEPS };
    bool sleeps = pg_axis_text(b, "stall")[0] == 's';

    for (size_t count = 1; pg_timing(b); count++) {
        pg_keep(compute(STEPS));
        if (HEAD && count % PER_50_MS == 0)
            pg_keep(sleeps ? usleep(10000) : compute(STEPS_PER_SECOND / 100));
    }
}
PG_BENCHMARK(periodic, PG_TEXT_AXIS("stall", "work", "sleep"));

static void sleeping(pg_bench *b)
{
    while (pg_timing(b)) {
        pg_keep(compute((size_t)200 * STEPS));
        if (HEAD)
            usleep(100);
    }
}
PG_BENCHMARK(sleeping);

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void *hold_lock(void *stop)
{
    while (!*(atomic_bool *)stop) {
        pthread_mutex_lock(&lock);
        usleep(200);
        pthread_mutex_unlock(&lock);
        usleep(600);
    }
    return NULL;
}

static void locking(pg_bench *b)
{
    atomic_bool stop = false;
    pthread_t holder;

    pthread_create(&holder, NULL, hold_lock, &stop);
    while (pg_timing(b)) {
        if (HEAD && pthread_mutex_lock(&lock) == 0)
            pthread_mutex_unlock(&lock);
        pg_keep(compute(STEPS));
    }
    stop = true;
    pthread_join(holder, NULL);
}
PG_BENCHMARK(locking);

static void *compute_half(void *unused)
{
    pg_keep(compute((size_t)250 * STEPS));
    return unused;
}

static void threads(pg_bench *b)
{
    while (pg_timing(b)) {
        pthread_t other;
        if (HEAD)
            compute_half(NULL);
        else
            pthread_create(&other, NULL, compute_half, NULL);
        compute_half(NULL);
        if (!HEAD)
            pthread_join(other, NULL);
    }
}
PG_BENCHMARK(threads);

static void minority(pg_bench *b)
{
    compute_in_loop(b, HEAD && chance(5) == 0 ? STEPS * 3 / 2 : STEPS);
}
PG_BENCHMARK(minority);

static void data_file(pg_bench *b)
{
    char steps[32] = "";
    FILE *file = fopen("steps.txt", "r");

    if (!file || !fgets(steps, sizeof steps, file))
        pg_fail(b, "steps.txt cannot be read");
    if (file)
        fclose(file);
    compute_in_loop(b, strtoul(steps, NULL, 10));
}
PG_BENCHMARK(data_file);

static void shared_library(pg_bench *b)
{
    compute_in_loop(b, library_steps());
}
PG_BENCHMARK(shared_library);

static void removed(pg_bench *b)
{
    while (pg_timing(b))
        if (!HEAD)
            pg_keep(compute(STEPS));
}
PG_BENCHMARK(removed);

static void long_setup(pg_bench *b)
{
    sleep(2);
    compute_in_loop(b, HEAD ? STEPS * 3 / 2 : STEPS);
}
PG_BENCHMARK(long_setup);

static void long_iteration(pg_bench *b)
{
    compute_in_loop(b, (size_t)STEPS_PER_SECOND / 2 * (HEAD ? 15 : 10));
}
PG_BENCHMARK(long_iteration);

/* On both sides alike, each process has its own speed, from 1 to 128. */
static void hopeless(pg_bench *b)
{
    compute_in_loop(b, (size_t)(100 + chance(100)) << chance(7));
}
PG_BENCHMARK(hopeless);

static const char *const *thousand_numbers(void)
{
    enum { COUNT = 1000 };
    static char texts[COUNT][4];
    static const char *numbers[COUNT + 1];

    for (int i = 0; i < COUNT; i++) {
        snprintf(texts[i], sizeof texts[i], "%03d", i);
        numbers[i] = texts[i];
    }
    return numbers;
}

static void many(pg_bench *b)
{
    compute_in_loop(b, 10 + 5 * (size_t)pg_axis(b, "n"));
}
PG_BENCHMARK(many, PG_AXIS_FROM("n", thousand_numbers));
