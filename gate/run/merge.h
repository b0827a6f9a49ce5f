/* The shards of one run, made into one result. */
#pragma once

#include "gate/model/result.h"

typedef Result *ResultReader(const char *path, GError **error);

/* Each path is a folder that holds result.json, a folder of such folders, or else something for
 * `read`. NULL ends `paths`. Files that are not shards of one run are an error. A missing shard is
 * the result's trouble, so that what the others found is still reported. */
Result *merge_results(char *const *paths, ResultReader *read, GError **error);
