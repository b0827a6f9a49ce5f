/* The headers, libraries and compilers that a build took from outside its copy.
 *
 * Those of the system's packages are left to the toolchain's identity. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The files and folders that the compilers' `notes` and the search paths of `environment` name,
 * and those of /usr/local; but nothing within `own`. One to a line. */
char *outside_list(const char *notes, char **environment, const char *own);

typedef struct {
    char *digest;     /* of their sizes and times */
    gint64 newest_us; /* the last change among them, in Unix microseconds */
} OutsideState;

OutsideState outside_examine(const char *list);
