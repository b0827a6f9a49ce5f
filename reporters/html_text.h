/* Phrases and addresses as HTML, fit for an element's content. */
#pragma once

#include <glib.h>

void html_append_text(GString *out, const char *text);
void html_append_phrase(GString *out, const char *phrase);

/* From a pattern of phrase_format(), between two pieces of our own markup. */
void html_append(GString *out, const char *before, const char *after, const char *pattern, ...);

void html_open_link(GString *out, const char *address);
