#pragma once

#include "gate/formats/readers.h"

/* Hands each row below lines[header] to `read`, as an object of its cells that are not empty.
 * Commas or semicolons part the cells. */
bool csv_read(Reading *reading, char **lines, char **header, RowReader *read, GError **error);
