#pragma once

#include <glib.h>

/* Takes an environment, and returns it with one more setting for the git program. Unlike a command
 * line, an environment is hidden from other users. */
GStrv git_setting_add(GStrv environment, const char *key, const char *value);
