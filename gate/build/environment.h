/* Which variables a build gets, and which of them tell one build from another. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* process_environment() less an outer make's settings, plus `variables`, which may be NULL. */
GStrv environment_new(char *const *variables);

/* Adds the variables to `digest`, but for those that only tell one shell or CI job from the next.
 * One that the script names, or that is among `variables`, always counts. */
void environment_identify(char **environment, char *const *variables, const char *script,
                          GChecksum *digest);

/* Puts a folder at the front of a list such as PATH. */
void environment_prepend(GStrv *environment, const char *name, const char *folder);
void environment_set(GStrv *environment, const char *name, const char *value);

/* Whether a path survives unquoted use, as in `$CC` or `$(pkg-config --libs)`. */
bool environment_is_plain(const char *path);
