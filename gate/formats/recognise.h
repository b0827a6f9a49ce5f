#pragma once

#include "gate/formats/reading.h"

/* Adds one output to the reading, as a new run. Text of no known format is ERROR_MISSING.
 * `saved_name` names a saved Criterion benchmark. */
bool recognise_and_read(Reading *reading, const char *bytes, size_t length, const char *saved_name,
                        GError **error);

/* Valid UTF-8, without byte-order marks, colours, a log's time stamps and carriage returns. */
char *recognise_decode(const char *bytes, size_t length, GError **error);
