/* Numbered remarks under a table. Equal texts share a number. */
#pragma once

#include "reporters/document.h"

typedef struct Footnotes Footnotes;

Footnotes *footnotes_new(void);
void footnotes_free(Footnotes *footnotes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Footnotes, footnotes_free)

/* Appends the text's number to the phrase `marks`. The text is borrowed, and may be NULL. */
void footnotes_cite(Footnotes *footnotes, GString *marks, const char *text);
void footnotes_cite_case(Footnotes *footnotes, GString *marks, const Case *c);

/* Those that were cited since the last call. */
void footnotes_print(Footnotes *footnotes, Document *document);
