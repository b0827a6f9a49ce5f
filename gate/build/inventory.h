/* Tells from sizes and times whether files are as they were.
 *
 * Inode numbers and change times are not used: a cache that travels as an archive loses them. */
#pragma once

#include "gate/base/error.h"

#include <sys/stat.h>

/* The mode, size and time of a file, on one line; only the kind of a folder. */
char *inventory_stamp(const struct stat *status);

/* The stamp of what a path leads to, or "absent". */
char *inventory_stamp_path(const char *path);

/* Visits all within `folder`, parents first, and follows no link. `path` is relative to `folder`.
 * The visitor returns whether to enter a folder. */
typedef bool (*InventoryVisitor)(const char *path, const struct stat *status, void *data);
void inventory_walk(const char *folder, InventoryVisitor visit, void *data);

/* Lists all within `folder`, but for git's own folders. */
GString *inventory_take(const char *folder);

/* Whether all that was listed is unchanged. With `prune`, what has appeared since is removed. */
bool inventory_verify(const char *folder, const char *listing, size_t length, bool prune);

/* Bytes of disk. */
guint64 inventory_size(const char *folder);
