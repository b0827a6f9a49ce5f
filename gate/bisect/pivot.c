#include "gate/bisect/pivot.h"

#include <stdlib.h>

/* Once a bracket holds so many unusable commits, none is sought between them. */
enum { UNUSABLE_LIMIT = 32 };

typedef struct {
    unsigned width, middle;
} Gap;

static unsigned nearest_built(unsigned low, unsigned high, const bool *built, const bool *unusable)
{
    long middle = low + (high - low) / 2;
    unsigned best = 0;

    for (unsigned i = low + 1; i < high; i++)
        if (built[i] && !unusable[i] && (!best || labs(i - middle) < labs(best - middle)))
            best = i;
    return best;
}

unsigned pivot_choose(unsigned low, unsigned high, const bool *built, const bool *unusable)
{
    unsigned known = nearest_built(low, high, built, unusable);
    if (known)
        return known;

    Gap edge = {.width = 1};
    Gap inner = {.width = 1};
    unsigned unusable_count = 0;
    for (unsigned start = low, end = low + 1; end <= high; end++) {
        if (end < high && !unusable[end])
            continue;

        Gap *widest = start == low || end == high ? &edge : &inner;
        if (end - start > widest->width)
            *widest = (Gap){end - start, start + (end - start) / 2};
        unusable_count += end < high;
        start = end;
    }
    return edge.middle || unusable_count >= UNUSABLE_LIMIT ? edge.middle : inner.middle;
}
