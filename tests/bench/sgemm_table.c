/* The suite's SGEMM beside the libraries that are installed, as a Markdown table of GFLOP/s.
 * They take turns on the same matrices, so that a slow spell of the machine hits all alike. */
#include "base/sizes.h"
#include "gemm/reference.h"
#include "gemm/rivals.h"
#include "support/data.h"

#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static const char *const NAMES[] = {GEMM_IMPLEMENTATIONS};
enum { OURS, IMPLEMENTATIONS = COUNT_OF(NAMES), MIN_TURNS = 5, MAX_TURNS = 41 };
static const double TURN_NS = 3e5, NS_PER_IMPLEMENTATION = 2e7;

static Implementation implementations[IMPLEMENTATIONS];
static bool installed[IMPLEMENTATIONS];

typedef struct {
    GemmSize size;
    const float *a, *b;
    float *c;
} Product;

static double now_ns(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e9 * (double)now.tv_sec + (double)now.tv_nsec;
}

static double ns_per_call(size_t which, const Product *p, size_t calls)
{
    const double start = now_ns();

    for (size_t call = 0; call < calls; call++)
        run_implementation(implementations[which], &p->size, p->a, p->b, p->c);
    return (now_ns() - start) / (double)calls;
}

static int ascending(const void *a, const void *b)
{
    const double *x = a, *y = b;

    return (*x > *y) - (*x < *y);
}

static void check_agreement(const char *name, const Product *p)
{
    const size_t n = p->size.batch * p->size.shape.m * p->size.shape.n;

    ns_per_call(OURS, p, 1);
    for (size_t i = OURS + 1; i < IMPLEMENTATIONS; i++) {
        AUTO_FREE float *theirs = blank_floats(n);

        if (!installed[i])
            continue;
        run_implementation(implementations[i], &p->size, p->a, p->b, theirs);
        if (first_mismatch(p->c, theirs, n, sgemm_tolerance(p->size.shape.k)) < n)
            errx(1, "%s: the product differs from %s's", name, NAMES[i]);
    }
}

/* The median turn of each. A short turn follows an untimed call, which warms the caches. */
static void measure(const Product *p, double gflops[IMPLEMENTATIONS])
{
    const double estimate_ns = ns_per_call(OURS, p, 1);
    const size_t calls = (size_t)(TURN_NS / fmax(estimate_ns, 100)) + 1;
    const size_t affordable = (size_t)(NS_PER_IMPLEMENTATION / fmax(estimate_ns, TURN_NS));
    const size_t turns = min_size(max_size(affordable, MIN_TURNS), MAX_TURNS) | 1;
    double times[IMPLEMENTATIONS][MAX_TURNS];

    for (size_t turn = 0; turn < turns; turn++) {
        for (size_t i = 0; i < IMPLEMENTATIONS; i++) {
            if (installed[i] && estimate_ns < 10 * TURN_NS)
                ns_per_call(i, p, 1);
            times[i][turn] = installed[i] ? ns_per_call(i, p, calls) : INFINITY;
        }
    }
    for (size_t i = 0; i < IMPLEMENTATIONS; i++) {
        qsort(times[i], turns, sizeof times[i][0], ascending);
        gflops[i] = gemm_flops(p->size) / times[i][turns / 2];
    }
}

static void measure_size(const char *name, double gflops[IMPLEMENTATIONS])
{
    GemmSize size;

    if (!parse_gemm_size(name, &size))
        errx(2, "%s is no size", name);
    AUTO_FREE float *a = random_floats(size.batch * size.shape.m * size.shape.k);
    AUTO_FREE float *b = random_floats(size.batch * size.shape.k * size.shape.n);
    AUTO_FREE float *c = blank_floats(size.batch * size.shape.m * size.shape.n);
    const Product product = {size, a, b, c};

    check_agreement(name, &product);
    measure(&product, gflops);
}

static void print_row(const char *name, const double gflops[IMPLEMENTATIONS], double ratio)
{
    printf("| %-16s |", name);
    for (size_t i = 0; i < IMPLEMENTATIONS; i++) {
        if (installed[i])
            printf(" %8.3g |", gflops[i]);
        else
            printf(" %8s |", "absent");
    }
    if (isfinite(ratio))
        printf(" %7.3f |\n", ratio);
    else
        printf(" %7s |\n", "");
    fflush(stdout);
}

int main(void)
{
    const char *const *sizes = gemm_sizes();
    double means[IMPLEMENTATIONS] = {0}, log_ratios = 0, lowest = INFINITY;
    size_t count = 0;

    printf("| %-16s |", "MxNxK");
    for (size_t i = 0; i < IMPLEMENTATIONS; i++) {
        installed[i] = load_implementation(NAMES[i], &implementations[i]);
        printf(" %8s |", NAMES[i]);
    }
    puts(" of best |\n|---|--:|--:|--:|--:|--:|");
    for (; sizes[count]; count++) {
        double gflops[IMPLEMENTATIONS], best = 0;

        measure_size(sizes[count], gflops);
        for (size_t i = 0; i < IMPLEMENTATIONS; i++) {
            means[i] += log(gflops[i]);
            best = i == OURS ? 0 : fmax(best, gflops[i]);
        }
        log_ratios += log(gflops[OURS] / best);
        lowest = fmin(lowest, gflops[OURS] / best);
        print_row(sizes[count], gflops, gflops[OURS] / best);
    }
    for (size_t i = 0; i < IMPLEMENTATIONS; i++)
        means[i] = exp(means[i] / (double)count);
    print_row("geometric mean", means, exp(log_ratios / (double)count));
    if (isfinite(lowest))
        printf("\nThe lowest ratio of the %zu sizes is %.3f.\n", count, lowest);
    else
        puts("\nNo library was found: put their folder on LD_LIBRARY_PATH.");
    return 0;
}
