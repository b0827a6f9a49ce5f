#include "gate/measure/foreign.h"

#include "gate/measure/google.h"
#include "gate/measure/timed.h"
#include "gate/measure/wrapped.h"

Driver *foreign_driver_new(const Program programs[SIDE_COUNT])
{
    Format format = programs[programs[SIDE_HEAD].suite ? SIDE_HEAD : SIDE_BASE].suite->format;
    Driver *driver = format == FORMAT_TIME               ? timed_driver_new()
                     : format == FORMAT_GOOGLE_BENCHMARK ? google_driver_new()
                                                         : wrapped_driver_new();

    FOR_EACH_SIDE (side)
        driver->programs[side] = programs[side];
    return driver;
}
