#pragma once

#include "gate/base/error.h"

/* A path below the prefix under which this perfgate is installed, or was built. */
char *installation_path(const char *relative, GError **error);
