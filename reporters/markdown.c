#include "gate/base/list.h"
#include "reporters/charts.h"
#include "reporters/compose.h"
#include "reporters/markdown_text.h"
#include "reporters/phrase.h"
#include "reporters/reporters.h"

enum { SHORTEST_ROW_BYTES = 8 };

static const char *const SIGNS[] = {[TONE_PLAIN] = "",
                                    [TONE_BAD] = "❌ ",
                                    [TONE_DOUBT] = "⚠️ ",
                                    [TONE_GOOD] = "✅ ",
                                    [TONE_QUIET] = ""};

static void append_cell(GString *out, const char *phrase, bool bold)
{
    g_string_append(out, bold ? "| **" : "| ");
    markdown_append_phrase(out, phrase ? phrase : "", true);
    g_string_append(out, bold ? "** " : " ");
}

static void append_table(GString *out, const Table *table)
{
    FOR_EACH_COLUMN (i, table)
        append_cell(out, table_column(table, i)->title, false);
    g_string_append(out, "|\n");
    FOR_EACH_COLUMN (i, table)
        g_string_append(out, table_column(table, i)->numeric ? "|--:" : "|:--");
    g_string_append(out, "|");

    FOR_EACH (const Row, row, table->rows) {
        g_string_append_c(out, '\n');
        FOR_EACH_COLUMN (i, table)
            append_cell(out, row->cells[i].phrase,
                        row->cells[i].phrase && row->cells[i].tone == TONE_BAD);
        g_string_append(out, "|");
    }
}

static void append_between(GString *out, const char *before, const char *phrase, const char *after)
{
    markdown_append_line(g_string_append(out, before), phrase);
    g_string_append(out, after);
}

static void append_block(GString *out, const Block *block, const MarkdownOptions *options)
{
    switch (block->kind) {
    case BLOCK_HEADLINE:
        append_between(g_string_append(out, "### "), SIGNS[block->tone], block->text, "");
        break;
    case BLOCK_WARNING:
        append_between(out, "> **Warning:** ", block->text, "");
        break;
    case BLOCK_HEADING:
        append_between(out, "#### ", block->text, "");
        break;
    case BLOCK_PARAGRAPH:
    case BLOCK_FOOTNOTE:
        append_between(out, "", block->text, "");
        break;
    case BLOCK_ITEM:
        append_between(out, "- ", block->text, "");
        break;
    case BLOCK_SMALL_PRINT:
        append_between(out, "<sub>", block->text, "</sub>");
        break;
    case BLOCK_CODE:
        markdown_append_code_block(out, block->text);
        break;
    case BLOCK_TABLE:
        append_table(out, block->table);
        break;
    case BLOCK_CHART:
        g_string_append(out, "![Chart of the cases](");
        g_string_append_uri_escaped(out, options->chart_url, ":/?#&=%+,;@", FALSE);
        g_string_append(out, ")");
        break;
    case BLOCK_FOLD:
        append_between(out, "<details><summary>", block->text, "</summary>");
        break;
    case BLOCK_UNFOLD:
        g_string_append(out, "</details>");
        break;
    }
}

static GString *render(const Result *result, const Layout *layout, const MarkdownOptions *options)
{
    g_autoptr(Document) document = compose(result, layout);
    GString *out = g_string_new(NULL);
    BlockKind last = BLOCK_HEADLINE;

    FOR_EACH (const Block, block, document) {
        if (block->kind == BLOCK_CHART &&
            !(options->chart_url && g_str_equal(block->text, MAIN_CHART)))
            continue;
        if (out->len > 0 && !(block->kind == BLOCK_ITEM && last == BLOCK_ITEM))
            g_string_append_c(out, '\n');
        append_block(out, block, options);
        g_string_append_c(out, '\n');
        last = block->kind;
    }
    return out;
}

static bool fits(const Result *result, const Layout *layout, const MarkdownOptions *options)
{
    g_autoptr(GString) text = render(result, layout, options);
    return text->len <= options->byte_limit;
}

/* The largest layout->limit with which the text fits, or 0. */
static unsigned largest_limit(const Result *result, Layout layout, const MarkdownOptions *options)
{
    unsigned fitting = 0;
    unsigned too_many = layout.limit;

    while (too_many - fitting > 1) {
        /* Upwards from the small end, since those tries are the cheap ones. */
        layout.limit = MIN(fitting + (too_many - fitting) / 2, 2 * fitting + 1);
        *(fits(result, &layout, options) ? &fitting : &too_many) = layout.limit;
    }
    return fitting;
}

static char *markdown(const Result *result, const Culprit *culprit, const MarkdownOptions *given)
{
    MarkdownOptions options = given ? *given : (MarkdownOptions){0};
    size_t room = options.byte_limit ? options.byte_limit : G_MAXSIZE;
    Layout layout = {MEDIUM_MARKDOWN,
                     .limit = (unsigned)MIN(room / SHORTEST_ROW_BYTES, G_MAXUINT),
                     .brief = options.brief,
                     .from_fork = options.from_fork,
                     .run_url = options.run_url,
                     .culprit = culprit};
    GString *text = render(result, &layout, &options);

    if (text->len > room) {
        g_string_free(text, TRUE);
        layout.limit = largest_limit(result, layout, &options);
        text = render(result, &layout, &options);
    }
    if (text->len > room) {
        /* Only whole lines are safe to keep: half a code span would let its text out. */
        const char *end = g_strrstr_len(text->str, (gssize)room, "\n");
        g_string_truncate(text, end ? (size_t)(end - text->str) + 1 : 0);
    }
    return g_string_free(text, FALSE);
}

char *report_markdown(const Result *result, const MarkdownOptions *options)
{
    return markdown(result, NULL, options);
}

char *report_culprit_markdown(const Result *result, const Culprit *culprit,
                              const MarkdownOptions *options)
{
    return markdown(result, culprit, options);
}
