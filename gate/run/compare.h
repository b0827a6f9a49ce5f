/* Results that were measured elsewhere, by any supported harness. */
#pragma once

#include "gate/run/options.h"

typedef struct {
    const char *paths[SIDE_COUNT]; /* files or folders */
    char **higher;                 /* globs of the cases whose value is better when higher */
    bool across_machines;          /* judge even where the files name different processors */
} CompareRequest;

/* No case in common is an error. */
Result *compare_files(const CompareRequest *request, const Options *options, GError **error);

/* A result.json as it is, or any other harness's file or folder as the result of a `run`. */
Result *compare_read_any(const char *path, GError **error);
