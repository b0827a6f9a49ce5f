/* Frontiers that meet mostly have the same axes. So each operation takes a vector of entries at a
 * time for as long as the axes agree, and walks the two lists from there. */
#include "frontier/frontier.h"

#include "base/simd.h"

typedef uint64_t Fields __attribute__((vector_size(SIMD_BYTES)));

#define GROUP (sizeof(Fields) / sizeof(FrontierEntry))

SIMD_INLINE Fields fields_at(const FrontierEntry *entries)
{
    return (Fields)load(entries);
}

SIMD_INLINE Fields axis_lanes(void)
{
    return (Fields)((lane_numbers() & 2) == 0);
}

/* A vector with one entry is slower than the walk. */
SIMD_INLINE bool has_group(size_t at, Frontier a, Frontier b)
{
    return GROUP > 1 && at + GROUP <= a.count && at + GROUP <= b.count;
}

SIMD_INLINE bool group_shares_axes(size_t at, Frontier a, Frontier b)
{
    return has_group(at, a, b) &&
           !any_set((Ints)((fields_at(a.entries + at) ^ fields_at(b.entries + at)) & axis_lanes()));
}

static FrontierOrder compare(Frontier a, Frontier b)
{
    Ints lower = {0}, higher = {0};
    size_t i = 0;

    for (; group_shares_axes(i, a, b); i += GROUP) {
        lower |= (Ints)(fields_at(a.entries + i) < fields_at(b.entries + i));
        higher |= (Ints)(fields_at(a.entries + i) > fields_at(b.entries + i));
    }
    bool behind = any_set(lower), ahead = any_set(higher);
    size_t j = i;

    while (i < a.count && j < b.count && !(behind && ahead)) {
        const FrontierEntry x = a.entries[i], y = b.entries[j];

        if (x.axis == y.axis) {
            behind |= x.epoch < y.epoch;
            ahead |= x.epoch > y.epoch;
            i++;
            j++;
        } else if (x.axis < y.axis) {
            ahead = true;
            /* Past the last axis of `a`, the rest of it decides nothing more. */
            i = a.entries[a.count - 1].axis < y.axis ? a.count : i + 1;
        } else {
            behind = true;
            j = b.entries[b.count - 1].axis < x.axis ? b.count : j + 1;
        }
    }
    return (behind || j < b.count ? FRONTIER_BEFORE : 0) |
           (ahead || i < a.count ? FRONTIER_AFTER : 0);
}

SIMD_INLINE uint64_t later(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

SIMD_INLINE void merge_equal_axes(FrontierEntry *target, const FrontierEntry *source, size_t count)
{
    size_t i = 0;

    for (; GROUP > 1 && i + GROUP <= count; i += GROUP) {
        Fields x = fields_at(target + i), y = fields_at(source + i);

        store(target + i, choose((Ints)(x > y), (Floats)x, (Floats)y));
    }
    for (; i < count; i++)
        target[i].epoch = later(target[i].epoch, source[i].epoch);
}

static size_t count_axes(Frontier a, Frontier b, size_t shared)
{
    size_t i = shared, j = shared;

    while (i < a.count && j < b.count) {
        if (a.entries[i].axis < b.entries[j].axis) {
            i++;
        } else if (a.entries[i].axis > b.entries[j].axis) {
            j++;
        } else {
            shared++;
            i++;
            j++;
        }
    }
    return a.count + b.count - shared;
}

/* From the back, so that no entry is overwritten before it has moved. */
static void merge_backwards(Frontier target, Frontier source, size_t shared, size_t total)
{
    FrontierEntry *to = target.entries + total;
    size_t i = target.count, j = source.count;

    while (j > shared) {
        FrontierEntry next = source.entries[--j];

        while (i > shared && target.entries[i - 1].axis > next.axis)
            *--to = target.entries[--i];
        if (i > shared && target.entries[i - 1].axis == next.axis)
            next.epoch = later(next.epoch, target.entries[--i].epoch);
        *--to = next;
    }
}

static bool merge(Frontier *target, size_t capacity, Frontier source)
{
    const Frontier old = *target;
    size_t shared = 0;

    while (group_shares_axes(shared, old, source))
        shared += GROUP;
    while (shared < old.count && shared < source.count &&
           old.entries[shared].axis == source.entries[shared].axis)
        shared++;
    if (shared < source.count) {
        size_t total = count_axes(old, source, shared);

        if (total > capacity)
            return false;
        merge_backwards(old, source, shared, total);
        target->count = total;
    }
    merge_equal_axes(old.entries, source.entries, shared);
    return true;
}

SIMD_INLINE size_t find_undominated(Frontier wanted, Frontier current)
{
    size_t i = 0;

    for (; has_group(i, wanted, current); i += GROUP) {
        Fields x = fields_at(wanted.entries + i), y = fields_at(current.entries + i);

        if (any_set((Ints)(((x ^ y) & axis_lanes()) | (Fields)(x > y))))
            break;
    }
    for (size_t j = i; i < wanted.count; i++, j++) {
        while (j < current.count && current.entries[j].axis < wanted.entries[i].axis)
            j++;
        if (j == current.count || current.entries[j].axis != wanted.entries[i].axis ||
            current.entries[j].epoch < wanted.entries[i].epoch)
            break;
    }
    return i;
}

static bool is_satisfied(Frontier wanted, Frontier current)
{
    return wanted.count <= current.count && find_undominated(wanted, current) == wanted.count;
}

static bool validate(Frontier frontier)
{
    const FrontierEntry *entries = frontier.entries;
    Ints wrong = {0};
    size_t i = 1;

    /* Each axis has to exceed the one before it, and each epoch zero. */
    for (; has_group(i, frontier, frontier); i += GROUP)
        wrong |= (Ints)(fields_at(entries + i) <= (fields_at(entries + i - 1) & axis_lanes()));
    for (; i < frontier.count; i++) {
        if (entries[i].axis <= entries[i - 1].axis || entries[i].epoch == 0)
            return false;
    }
    return frontier.count == 0 || (entries[0].epoch != 0 && !any_set(wrong));
}

const Frontiers SIMD_TABLE(frontiers) = {compare, merge, is_satisfied, find_undominated, validate};
