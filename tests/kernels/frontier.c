#include "base/sequence.h"
#include "frontier/reference.h"
#include "tests/kernels/kernels.h"

#include <string.h>

enum { AXES = 140, ROUNDS = 4000 };

static Frontier guarded_frontier(const FrontierEntry *entries, size_t count, size_t capacity)
{
    FrontierEntry *copy = allocate(capacity, sizeof *copy);

    memset(copy, 0, capacity * sizeof *copy);
    memcpy(copy, entries, count * sizeof *copy);
    return (Frontier){guarded(copy, capacity * sizeof *copy), count};
}

/* The first `axes` axes, changed here and there. Axes and epochs lie on both sides of 2^63. */
static Frontier random_frontier(uint64_t *random, size_t axes)
{
    const uint64_t middle = (uint64_t)1 << 63;
    const size_t rarity = (size_t)1 << random_below(random, 10);
    FrontierEntry entries[AXES];
    size_t count = 0;

    for (size_t axis = 0; axis < axes; axis++) {
        uint32_t change = random_below(random, 3 * rarity);

        if (change != 0)
            entries[count++] =
                (FrontierEntry){middle - 5 + axis, middle - (change == 1) + (change == 2)};
    }
    return guarded_frontier(entries, count, count);
}

static void check_merge(Frontier a, Frontier b, size_t capacity)
{
    Frontier actual = guarded_frontier(a.entries, a.count, capacity),
             expected = guarded_frontier(a.entries, a.count, capacity);

    if (frontiers()->merge(&actual, capacity, b) !=
            reference_frontiers.merge(&expected, capacity, b) ||
        actual.count != expected.count ||
        memcmp(actual.entries, expected.entries, capacity * sizeof *a.entries) != 0)
        ck_abort_msg("wrong merge of %zu and %zu entries into %zu", a.count, b.count, capacity);
}

KERNEL_TEST(operations_on_pairs_match_the_reference)
{
    uint64_t random = 1;
    unsigned orders_seen = 0;

    for (size_t round = 0; round < ROUNDS; round++) {
        size_t axes = random_below(&random, round % 4 ? 12 : AXES);
        Frontier a = random_frontier(&random, axes),
                 b = random_frontier(&random, round % 5 ? axes : random_below(&random, 20));
        FrontierOrder order = frontiers()->compare(a, b);

        if (order != reference_frontiers.compare(a, b) ||
            frontiers()->is_satisfied(a, b) != reference_frontiers.is_satisfied(a, b) ||
            frontiers()->find_undominated(a, b) != reference_frontiers.find_undominated(a, b))
            ck_abort_msg("wrong answer in round %zu", round);
        check_merge(a, b, a.count + random_below(&random, b.count + 1));
        orders_seen |= 1U << order;
        release_guarded();
    }
    ck_assert_uint_eq(orders_seen, 15);
}

KERNEL_TEST(a_missing_axis_is_behind)
{
    FrontierEntry one[] = {{2, 5}}, two[] = {{1, 1}, {2, 5}};

    ck_assert_int_eq(frontiers()->compare((Frontier){one, 1}, (Frontier){two, 2}), FRONTIER_BEFORE);
    ck_assert(frontiers()->is_satisfied((Frontier){one, 1}, (Frontier){two, 2}));
    ck_assert_uint_eq(frontiers()->find_undominated((Frontier){two, 2}, (Frontier){one, 1}), 0);
}

static void check_refused(Frontier frontier, size_t at, FrontierEntry wrong)
{
    const FrontierEntry right = frontier.entries[at];

    frontier.entries[at] = wrong;
    ck_assert(!frontiers()->validate(frontier) && !reference_frontiers.validate(frontier));
    frontier.entries[at] = right;
}

KERNEL_TEST(validation_finds_a_fault_in_any_place)
{
    uint64_t random = 2;

    for (size_t axes = 0; axes < 24; axes++) {
        Frontier frontier = random_frontier(&random, axes);

        ck_assert(frontiers()->validate(frontier));
        for (size_t at = 0; at < frontier.count; at++) {
            check_refused(frontier, at, (FrontierEntry){frontier.entries[at].axis, 0});
            if (at > 0) {
                check_refused(frontier, at, frontier.entries[at - 1]);
                check_refused(frontier, at, (FrontierEntry){1, 1});
            }
        }
    }
}

void add_frontier_tests(TCase *tests)
{
    add_kernel_test(tests, operations_on_pairs_match_the_reference);
    add_kernel_test(tests, a_missing_axis_is_behind);
    add_kernel_test(tests, validation_finds_a_fault_in_any_place);
}
