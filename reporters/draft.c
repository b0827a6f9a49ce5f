#include "reporters/figures.h"
#include "reporters/phrase.h"
#include "reporters/sections.h"

GPtrArray *draft_fitting(const Draft *draft, const GPtrArray *items)
{
    GPtrArray *fitting = g_ptr_array_new();

    for (unsigned i = 0; i < MIN(items->len, draft->layout->limit); i++)
        g_ptr_array_add(fitting, items->pdata[i]);
    return fitting;
}

void draft_open_aside(const Draft *draft, const char *title)
{
    bool folds = draft->layout->medium == MEDIUM_MARKDOWN;
    document_add(draft->document, folds ? BLOCK_FOLD : BLOCK_HEADING, "{p}", title);
}

void draft_close_aside(const Draft *draft)
{
    if (draft->layout->medium == MEDIUM_MARKDOWN)
        document_add(draft->document, BLOCK_UNFOLD, "");
}

char *draft_commit(const Draft *draft, const char *commit)
{
    if (!commit)
        return NULL;

    g_autofree char *name = phrase_format("{h}", commit);
    g_autofree char *address = figure_commit_address(draft->result, commit);
    if (!address || draft->layout->medium != MEDIUM_PAGE)
        return g_steal_pointer(&name);

    g_autofree char *text = phrase_plain(name);
    return phrase_format("{l}", text, address);
}
