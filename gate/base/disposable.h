#pragma once

#include "gate/base/error.h"

/* As file_write(), for a new file that can be made again: it does not wait for the disk. */
bool disposable_write(const char *path, const char *bytes, gssize length, int mode, GError **error);
