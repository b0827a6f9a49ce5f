/* Quantities as users type and read them. Formatters return new strings, and "" for NAN. */
#pragma once

#include "gate/base/error.h"

/* "3%", "2.5 %" or "2,5%" gives a fraction. A bare number is refused as ambiguous. */
bool units_parse_percent(const char *text, double *fraction, GError **error);

/* "500ms", "90s", "10m", "1.5h" or "1h30m". */
bool units_parse_duration(const char *text, double *seconds, GError **error);

/* Scales *value to the unit that perfgate stores, and returns that unit as an interned string:
 * "ns" for any time or time per operation, "B" for any size, and so on; others stay as they are. */
const char *units_normalise(const char *unit, double *value);

/* Three digits and a fitting prefix: "105 ns", "1.20 ms", "3.50 MiB", "41.2 GFLOP/s". */
char *units_format(double value, const char *unit);

/* A fraction with its sign: "+5.1%". */
char *units_format_change(double fraction);

/* A setting, in the form that the parsers read: "2%", "90s", "10m". */
char *units_format_percent(double fraction);
char *units_format_duration(double seconds);
