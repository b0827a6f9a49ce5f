#include "gate/measure/foreign.h"

#include "gate/measure/timed.h"

Driver *foreign_driver_new(const Program programs[SIDE_COUNT])
{
    Driver *driver = timed_driver_new();

    FOR_EACH_SIDE (side)
        driver->programs[side] = programs[side];
    return driver;
}
