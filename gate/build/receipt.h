/* What marks a build as complete, and lets a later run prove that it is still good. */
#pragma once

#include "gate/base/error.h"

typedef struct {
    const char *path;
    const char *copy;
    const char *key;
} Receipt;

/* `outside` is from outside_list(). Where one of those files changed after `started_us`, in Unix
 * microseconds, nobody can tell which version was built, and no receipt is written. */
bool receipt_write(const Receipt *receipt, bool aligned, const char *outside, gint64 started_us,
                   GError **error);

/* Whether the receipt is there, and the copy and the outside files are as it says. With `prune`,
 * files that have appeared in the copy since are removed. */
bool receipt_holds(const Receipt *receipt, bool prune, bool *aligned);
