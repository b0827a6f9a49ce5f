/* The installed harness, which each build gets a copy of.
 *
 * The installation's own folders would also put its other headers and libraries ahead of the
 * system's, and might have spaces in their names. */
#pragma once

#include "gate/base/error.h"

typedef struct Harness Harness;

Harness *harness_load(GError **error);
void harness_free(Harness *harness);

const char *harness_identity(const Harness *harness);

bool harness_write(const Harness *harness, const char *prefix, GError **error);

/* Makes compilers, pkg-config and CMake look in `prefix` first. */
void harness_announce(const char *prefix, GStrv *environment);
