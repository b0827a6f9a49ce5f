#include "frontier/reference.h"

#include <stdlib.h>

static FrontierEntry *entry_on(Frontier frontier, uint64_t axis)
{
    for (size_t i = 0; i < frontier.count; i++) {
        if (frontier.entries[i].axis == axis)
            return &frontier.entries[i];
    }
    return NULL;
}

static size_t find_undominated(Frontier wanted, Frontier current)
{
    for (size_t i = 0; i < wanted.count; i++) {
        const FrontierEntry *reached = entry_on(current, wanted.entries[i].axis);

        if (!reached || reached->epoch < wanted.entries[i].epoch)
            return i;
    }
    return wanted.count;
}

static bool is_satisfied(Frontier wanted, Frontier current)
{
    return find_undominated(wanted, current) == wanted.count;
}

static FrontierOrder compare(Frontier a, Frontier b)
{
    if (is_satisfied(a, b))
        return is_satisfied(b, a) ? FRONTIER_EQUAL : FRONTIER_BEFORE;
    return is_satisfied(b, a) ? FRONTIER_AFTER : FRONTIER_CONCURRENT;
}

static int by_axis(const void *a, const void *b)
{
    const FrontierEntry *x = a, *y = b;

    return (x->axis > y->axis) - (x->axis < y->axis);
}

static bool merge(Frontier *target, size_t capacity, Frontier source)
{
    size_t total = target->count;

    for (size_t i = 0; i < source.count; i++)
        total += entry_on(*target, source.entries[i].axis) == NULL;
    if (total > capacity)
        return false;
    for (size_t i = 0; i < source.count; i++) {
        FrontierEntry *known = entry_on(*target, source.entries[i].axis);

        if (!known)
            target->entries[target->count++] = source.entries[i];
        else if (known->epoch < source.entries[i].epoch)
            known->epoch = source.entries[i].epoch;
    }
    qsort(target->entries, target->count, sizeof *target->entries, by_axis);
    return true;
}

static bool validate(Frontier frontier)
{
    for (size_t i = 0; i < frontier.count; i++) {
        if (frontier.entries[i].epoch == 0 ||
            (i > 0 && frontier.entries[i - 1].axis >= frontier.entries[i].axis))
            return false;
    }
    return true;
}

const Frontiers reference_frontiers = {compare, merge, is_satisfied, find_undominated, validate};
