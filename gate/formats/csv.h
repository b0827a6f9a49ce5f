#pragma once

#include "gate/formats/readers.h"

/* Hands each row below lines[header] to `read`, as an object of its cells that are not empty.
 * Commas, semicolons or tabs part the cells. */
bool csv_read(Reading *reading, char **lines, char **header, RowReader *read, GError **error);

/* The cells of the line **at, as strings. Continues past the line's end while a quote is open, and
 * moves *at along. NULL where the quote is never closed. */
GPtrArray *csv_split_cells(char ***at, char separator);
