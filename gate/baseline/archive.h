/* A history that another tool kept: a CSV table with the columns name, commit, date, value and
 * unit, or github-action-benchmark's data.js. */
#pragma once

#include "gate/base/error.h"

typedef struct {
    const char *name, *commit;
    gint64 time; /* Unix seconds */
    double value;
    const char *unit; /* from units_normalise() */
    bool higher_is_better;
} Datum;

typedef struct {
    GArray *data;        /* Datum, by time, and otherwise in the file's order; never empty */
    unsigned unmeasured; /* rows that have no value, or a time of 0 */
    GStringChunk *strings;
} Archive;

/* `suite`, unless NULL, goes before each name, in place of data.js's own. Errors name the place. */
Archive *archive_read(const char *path, const char *suite, GError **error);
void archive_free(Archive *archive);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Archive, archive_free)
