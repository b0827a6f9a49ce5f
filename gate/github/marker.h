/* The hidden first line by which perfgate knows its comments and issues again:
 * <!-- perfgate KIND key=KEY v=1 NAME=VALUE ... --> */
#pragma once

#include <glib.h>

/* The start of the line, up to the first field. `key` may be NULL. */
char *marker_start(const char *kind, const char *key);

/* A field's value, or "" where the marker at the start of `body` lacks it. */
char *marker_field(const char *body, const char *name);

/* The marker, with `fields` after its start, and then the text. */
char *marker_prepend(const char *start, const char *fields, const char *text);
