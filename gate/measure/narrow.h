/* The harnesses' own filters, with which later rounds run only the undecided cases. */
#pragma once

#include "gate/formats/reading.h"

/* `command` with arguments that leave out the groups of `all` which are not in the set `wanted`.
 * NULL where there are none, or where it is not plain that arguments would reach the harness. */
char *narrow_command(const char *command, const Reading *all, GHashTable *wanted);

/* A regular expression that matches exactly the names, in POSIX's, Go's, Rust's and Java's syntax.
 */
char *narrow_pattern(const GPtrArray *names);
