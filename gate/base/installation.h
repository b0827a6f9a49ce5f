#pragma once

#include "gate/base/error.h"

/* A file or folder that is installed with perfgate, by its path from the prefix, such as
 * "lib/pkgconfig". An absent one is ERROR_MISSING. */
char *installation_path(const char *path, GError **error);
