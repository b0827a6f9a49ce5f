/* `format: google-benchmark`: perfgate lists, filters and sizes the runs of an unchanged program.
 */
#pragma once

#include "gate/measure/driver.h"

/* The caller fills in the programs. */
Driver *google_driver_new(void);
