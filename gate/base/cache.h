#pragma once

#include "gate/base/error.h"

/* Creates and names a folder for what can be made again: under $PERFGATE_CACHE, or else under
 * perfgate/ in the user's cache folder. */
char *cache_folder(const char *name, GError **error);
