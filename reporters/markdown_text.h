/* Text for GitHub's Markdown. A backslash does not stop a mention, a reference or an emoji there,
 * but a code span does: so every name, and every word that could mean something, goes into one. */
#pragma once

#include <glib.h>
#include <stdbool.h>

void markdown_append_phrase(GString *out, const char *phrase, bool in_table);

/* A phrase that starts a line, where it must not start a list or a rule. */
void markdown_append_line(GString *out, const char *phrase);

void markdown_append_code_block(GString *out, const char *lines);
