#include "reporters/document.h"

#include "gate/base/list.h"
#include "reporters/phrase.h"

static void block_free(void *data)
{
    Block *block = data;

    g_clear_pointer(&block->table, table_free);
    g_free(block->text);
    g_free(block);
}

Document *document_new(void)
{
    return g_ptr_array_new_with_free_func(block_free);
}

static Block *add_block(Document *document, Block block)
{
    Block *added = g_memdup2(&block, sizeof block);
    g_ptr_array_add(document, added);
    return added;
}

Block *document_add(Document *document, BlockKind kind, const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    char *text = phrase_format_list(pattern, arguments);
    va_end(arguments);
    return add_block(document, (Block){.kind = kind, .text = text});
}

void document_add_table(Document *document, Table *table)
{
    if (table->rows->len > 0)
        add_block(document, (Block){.kind = BLOCK_TABLE, .table = table});
    else
        table_free(table);
}

void document_add_code(Document *document, const char *lines)
{
    add_block(document, (Block){.kind = BLOCK_CODE, .text = phrase_clean_lines(lines)});
}

bool document_has_heading(const Document *document)
{
    FOR_EACH (const Block, block, document)
        if (block->kind == BLOCK_HEADING)
            return true;
    return false;
}
