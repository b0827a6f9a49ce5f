#include "gate/base/list.h"
#include "gate/base/text.h"
#include "reporters/compose.h"
#include "reporters/phrase.h"
#include "reporters/reporters.h"

/* A longer cell pushes its own row aside, and not the whole table. */
enum { WIDTH_LIMIT = 80, COLUMN_GAP = 2 };

static const char *const COLOURS[] = {[TONE_PLAIN] = "",
                                      [TONE_BAD] = "31",
                                      [TONE_DOUBT] = "33",
                                      [TONE_GOOD] = "32",
                                      [TONE_QUIET] = "2"};

typedef struct {
    GString *out;
    bool colour;
} Terminal;

static char *printable(const char *phrase)
{
    g_autofree char *plain = phrase_plain(phrase ? phrase : "");
    return text_for_log(plain);
}

static size_t width_of(const char *text)
{
    size_t width = 0;

    for (; *text; text = g_utf8_next_char(text)) {
        gunichar c = g_utf8_get_char(text);
        width += c < 0x80 ? 1 : g_unichar_iszerowidth(c) ? 0 : g_unichar_iswide(c) ? 2 : 1;
    }
    return width;
}

static void paint(const Terminal *terminal, const char *text, Tone tone, bool bold)
{
    if (terminal->colour && *text && (bold || tone != TONE_PLAIN))
        g_string_append_printf(terminal->out, "\033[%s%s%sm%s\033[0m", bold ? "1" : "",
                               bold && tone != TONE_PLAIN ? ";" : "", COLOURS[tone], text);
    else
        g_string_append(terminal->out, text);
}

static void pad(GString *out, size_t count)
{
    while (count-- > 0)
        g_string_append_c(out, ' ');
}

static void end_line(GString *out)
{
    while (out->len > 0 && out->str[out->len - 1] == ' ')
        g_string_truncate(out, out->len - 1);
    g_string_append_c(out, '\n');
}

/* Line 0 holds the titles. */
static Cell cell_at(const Table *table, unsigned line, unsigned column)
{
    if (line == 0)
        return (Cell){.phrase = table_column(table, column)->title};
    return ((const Row *)table->rows->pdata[line - 1])->cells[column];
}

static void print_table(const Terminal *terminal, const Table *table)
{
    g_autofree size_t *widths = g_new0(size_t, table->columns->len);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);

    for (unsigned line = 0; line <= table->rows->len; line++)
        FOR_EACH_COLUMN (i, table) {
            char *text = printable(cell_at(table, line, i).phrase);
            size_t width = width_of(text);
            widths[i] = MAX(widths[i], MIN(width, WIDTH_LIMIT));
            g_ptr_array_add(texts, text);
        }

    for (unsigned line = 0, next = 0; line <= table->rows->len; line++) {
        FOR_EACH_COLUMN (i, table) {
            const char *text = texts->pdata[next++];
            size_t width = width_of(text);
            size_t room = widths[i] - MIN(width, widths[i]);
            size_t before = table_column(table, i)->numeric ? room : 0;
            pad(terminal->out, before);
            paint(terminal, text, cell_at(table, line, i).tone, line == 0);
            pad(terminal->out, room - before + COLUMN_GAP);
        }
        end_line(terminal->out);
    }
}

static void print_text(const Terminal *terminal, const Block *block)
{
    bool warning = block->kind == BLOCK_WARNING;
    const char *prefix = warning ? "Warning: " : block->kind == BLOCK_ITEM ? "- " : "";
    g_autofree char *phrase = g_strconcat(prefix, block->text, NULL);
    g_autofree char *text = printable(phrase);
    Tone tone = warning ? TONE_DOUBT : block->kind == BLOCK_SMALL_PRINT ? TONE_QUIET : block->tone;

    paint(terminal, text, tone, block->kind == BLOCK_HEADLINE || block->kind == BLOCK_HEADING);
    end_line(terminal->out);
}

char *report_terminal(const Result *result, bool colour)
{
    g_autoptr(Document) document = compose(result, &(Layout){MEDIUM_TERMINAL, .limit = G_MAXUINT});
    Terminal terminal = {g_string_new(NULL), colour};
    BlockKind last = BLOCK_HEADING;

    FOR_EACH (const Block, block, document) {
        if (block->kind == BLOCK_CHART)
            continue;

        bool continues = block->kind == BLOCK_WARNING || last == BLOCK_HEADING ||
                         (block->kind == last && block->kind != BLOCK_TABLE);
        if (!continues)
            end_line(terminal.out);
        if (block->table)
            print_table(&terminal, block->table);
        else
            print_text(&terminal, block);
        last = block->kind;
    }
    return g_string_free(terminal.out, FALSE);
}
