#include "gate/measure/placement.h"

#include <sys/resource.h>

enum { URGENT_NICENESS = -10 };

Placement placement_pin(void)
{
    Placement placement = {0};
    cpu_set_t one;
    int cpu = sched_getcpu();

    if (cpu >= 0 && sched_getaffinity(0, sizeof placement.allowed, &placement.allowed) == 0) {
        CPU_ZERO(&one);
        CPU_SET((size_t)cpu, &one);
        sched_setaffinity(0, sizeof one, &one);
    }
    return placement;
}

void placement_release(const Placement *placement)
{
    if (CPU_COUNT(&placement->allowed) > 0)
        sched_setaffinity(0, sizeof placement->allowed, &placement->allowed);
}

int placement_raise_priority(void)
{
    int niceness = getpriority(PRIO_PROCESS, 0);

    /* Whoever started perfgate with `nice` meant it. */
    if (niceness == 0)
        setpriority(PRIO_PROCESS, 0, URGENT_NICENESS);
    return niceness;
}

void placement_restore_priority(int niceness)
{
    setpriority(PRIO_PROCESS, 0, niceness);
}
