#include "base/sizes.h"
#include "frontier/reference.h"
#include "support/bench.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_ENTRIES = 128 };

typedef struct {
    FrontierEntry earlier_entries[MAX_ENTRIES], later_entries[MAX_ENTRIES];
    Frontier earlier, later;
} Pair;

/* Where the axes agree, the later frontier is ahead, so that no operation can stop there. */
static void make_pair(pg_bench *b, const char *axes, Pair *pair)
{
    const size_t n = strtoul(pg_axis_text(b, "n"), NULL, 10);
    const size_t shift = strcmp(axes, "disjoint") == 0      ? 2 * n
                         : strcmp(axes, "overlapping") == 0 ? n / 2 * 2
                                                            : strcmp(axes, "interleaved") == 0;

    for (size_t i = 0; i < n; i++) {
        pair->earlier_entries[i] = (FrontierEntry){2 * i + shift, 100 + i};
        pair->later_entries[i] = (FrontierEntry){2 * i, 1000 + i};
    }
    pair->earlier = (Frontier){pair->earlier_entries, n};
    pair->later = (Frontier){pair->later_entries, n};
    pg_items(b, 1);
}

#define PAIRS                                                                                      \
    PG_TEXT_AXIS("axes,n", "equal", "1", "equal", "8", "equal", "128", "disjoint", "128",          \
                 "interleaved", "8", "interleaved", "128", "overlapping", "128")

static void expect_same(pg_bench *b, size_t actual, size_t expected)
{
    if (actual != expected)
        pg_fail(b, "the answer is %zu, but the reference gives %zu", actual, expected);
}

#define QUERY_BENCHMARK(query)                                                                     \
    static void frontier_##query(pg_bench *b)                                                      \
    {                                                                                              \
        const Frontiers *kernels = frontiers();                                                    \
        Pair pair;                                                                                 \
                                                                                                   \
        make_pair(b, pg_axis_text(b, "axes"), &pair);                                              \
        while (pg_timing(b))                                                                       \
            pg_keep(kernels->query(pair.earlier, pair.later));                                     \
        if (pg_checking(b))                                                                        \
            expect_same(b, kernels->query(pair.earlier, pair.later),                               \
                        reference_frontiers.query(pair.earlier, pair.later));                      \
    }                                                                                              \
    PG_BENCHMARK(frontier_##query, PAIRS)

QUERY_BENCHMARK(compare);
QUERY_BENCHMARK(is_satisfied);
QUERY_BENCHMARK(find_undominated);

static void frontier_validate(pg_bench *b)
{
    const Frontiers *kernels = frontiers();
    Pair pair;

    make_pair(b, "equal", &pair);
    while (pg_timing(b))
        pg_keep(kernels->validate(pair.later));
    if (pg_checking(b))
        expect_same(b, kernels->validate(pair.later), reference_frontiers.validate(pair.later));
}
PG_BENCHMARK(frontier_validate, PG_TEXT_AXIS("n", "1", "8", "128"));

/* A merge uses up its target, so there are as many as stay in L1, restored off the clock. */
enum { MAX_TARGETS = 512, TARGET_ENTRIES = 1280 };

typedef struct {
    Frontier original, targets[MAX_TARGETS];
    size_t count, capacity;
    FrontierEntry entries[TARGET_ENTRIES];
} Targets;

static void restore_targets(void *state)
{
    Targets *all = state;

    for (size_t i = 0; i < all->count; i++) {
        all->targets[i] = (Frontier){all->entries + i * all->capacity, all->original.count};
        memcpy(all->targets[i].entries, all->original.entries,
               all->original.count * sizeof(FrontierEntry));
    }
}

static void frontier_merge(pg_bench *b)
{
    const Frontiers *kernels = frontiers();
    AUTO_FREE Targets *all = allocate(1, sizeof *all);
    Frontier *target = all->targets;
    Pair pair;

    make_pair(b, pg_axis_text(b, "axes"), &pair);
    all->original = pair.earlier;
    all->capacity = 2 * pair.earlier.count;
    all->count = min_size(TARGET_ENTRIES / max_size(all->capacity, 1), MAX_TARGETS);
    pg_reset(b, restore_targets, all, all->count);
    while (pg_timing(b)) {
        target = &all->targets[pg_slot(b)];
        pg_keep(kernels->merge(target, all->capacity, pair.later));
    }
    if (pg_checking(b)) {
        FrontierEntry entries[2 * MAX_ENTRIES];
        Frontier expected = {entries, 0};

        reference_frontiers.merge(&expected, COUNT_OF(entries), pair.earlier);
        reference_frontiers.merge(&expected, COUNT_OF(entries), pair.later);
        if (target->count != expected.count ||
            memcmp(target->entries, entries, expected.count * sizeof *entries) != 0)
            pg_fail(b, "the merged frontier is not the reference's");
    }
}
PG_BENCHMARK(frontier_merge, PAIRS);
