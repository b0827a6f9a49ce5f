#include "reporters/footnotes.h"

#include "reporters/phrase.h"

enum { NOTES_PER_CASE = 20 };

struct Footnotes {
    GPtrArray *texts;
    GHashTable *numbers; /* by text */
    unsigned printed;
};

Footnotes *footnotes_new(void)
{
    Footnotes footnotes = {g_ptr_array_new(), g_hash_table_new(g_str_hash, g_str_equal), 0};
    return g_memdup2(&footnotes, sizeof footnotes);
}

void footnotes_free(Footnotes *footnotes)
{
    g_ptr_array_unref(footnotes->texts);
    g_hash_table_unref(footnotes->numbers);
    g_free(footnotes);
}

void footnotes_cite(Footnotes *footnotes, GString *marks, const char *text)
{
    if (!text)
        return;

    unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(footnotes->numbers, text));
    if (number == 0) {
        g_ptr_array_add(footnotes->texts, (char *)text);
        number = footnotes->texts->len;
        g_hash_table_insert(footnotes->numbers, (char *)text, GUINT_TO_POINTER(number));
    }
    phrase_append(marks, " ", "({u})", number);
}

void footnotes_cite_case(Footnotes *footnotes, GString *marks, const Case *c)
{
    footnotes_cite(footnotes, marks, c->reason);
    for (unsigned i = 0; i < MIN(c->notes->len, NOTES_PER_CASE); i++)
        footnotes_cite(footnotes, marks, c->notes->pdata[i]);
}

void footnotes_print(Footnotes *footnotes, Document *document)
{
    for (unsigned i = footnotes->printed; i < footnotes->texts->len; i++)
        document_add(document, BLOCK_FOOTNOTE, "({u}) {t}", i + 1, footnotes->texts->pdata[i]);
    footnotes->printed = footnotes->texts->len;
}
