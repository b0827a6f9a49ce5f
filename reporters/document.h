/* What a report says, before any format: a list of blocks. */
#pragma once

#include "reporters/table.h"

typedef enum {
    BLOCK_HEADLINE,
    BLOCK_WARNING,
    BLOCK_HEADING,
    BLOCK_PARAGRAPH,
    BLOCK_ITEM,     /* neighbours make a list */
    BLOCK_FOOTNOTE, /* as an item, but it brings its own number */
    BLOCK_SMALL_PRINT,
    BLOCK_CODE, /* its text is lines, and no phrase */
    BLOCK_TABLE,
    BLOCK_CHART, /* its text names a chart, which may not have been drawn */
    BLOCK_FOLD,  /* hides, behind its text, all up to the next BLOCK_UNFOLD */
    BLOCK_UNFOLD,
} BlockKind;

typedef struct {
    BlockKind kind;
    Tone tone;
    char *text; /* a phrase */
    Table *table;
} Block;

typedef GPtrArray Document; /* Block */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Document, g_ptr_array_unref)

Document *document_new(void);

/* From a pattern of phrase_format(). */
Block *document_add(Document *document, BlockKind kind, const char *pattern, ...);

/* Takes the table. One without rows is left out. */
void document_add_table(Document *document, Table *table);

void document_add_code(Document *document, const char *lines);

bool document_has_heading(const Document *document);
