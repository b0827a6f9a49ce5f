#include "reporters/markdown_text.h"

#include "reporters/phrase.h"

#define DIGITS "0123456789"

/* A run of backticks that is longer than any in `text`. */
static char *fence_for(const char *text, size_t length)
{
    for (const char *at = strchr(text, '`'); at; at = strchr(at, '`')) {
        size_t run = strspn(at, "`");
        length = MAX(length, run + 1);
        at += run;
    }
    return g_strnfill(length, '`');
}

static void append_code(GString *out, const char *text, bool in_table)
{
    g_autofree char *fence = fence_for(text, 1);
    const char *padding = fence[1] || !*text ? " " : "";

    /* Two fences that touch would read as one. */
    if (out->len > 0 && out->str[out->len - 1] == '`')
        g_string_append_c(out, ' ');
    g_string_append(g_string_append(out, fence), padding);
    for (; *text; text++) {
        if (*text == '|' && in_table)
            g_string_append_c(out, '\\');
        g_string_append_c(out, *text);
    }
    g_string_append(g_string_append(out, padding), fence);
}

static bool is_harmless(const char *word)
{
    for (const char *at = word; *at; at++)
        if (!g_ascii_isalnum(*at) && (guchar)*at < 0x80 && !strchr("%+-=/.,;'\"()?!", *at))
            return false;
    return !strcasestr(word, "www.") && !strcasestr(word, "gh-");
}

static void append_word(GString *out, const char *word, size_t length, bool in_table)
{
    size_t core = length;
    while (core > 0 && strchr(".,;:?", word[core - 1]))
        core--;

    g_autofree char *text = g_strndup(word, core);
    if (is_harmless(text) || g_str_equal(text, "~") || g_str_equal(text, "->"))
        g_string_append(out, text);
    else
        append_code(out, text, in_table);
    g_string_append_len(out, word + core, (gssize)(length - core));
}

static void append_prose(GString *out, const char *text, bool in_table)
{
    while (*text) {
        size_t length = strcspn(text, " ");
        append_word(out, text, length, in_table);
        text += length;
        if (*text)
            g_string_append_c(out, ' ');
        text += strspn(text, " ");
    }
}

void markdown_append_phrase(GString *out, const char *phrase, bool in_table)
{
    for (Run run = {0}; phrase_next_run(&phrase, &run);)
        if (run.style == RUN_PROSE) {
            append_prose(out, run.text, in_table);
        } else if (run.style == RUN_LINK) {
            g_string_append_c(out, '[');
            append_prose(out, run.text, in_table);
            g_string_append_printf(out, "](%s)", run.address);
        } else {
            append_code(out, run.text, in_table);
        }
}

void markdown_append_line(GString *out, const char *phrase)
{
    size_t start = out->len;
    markdown_append_phrase(out, phrase + strspn(phrase, " "), false);

    size_t digits = strspn(out->str + start, DIGITS);
    const char *mark = out->str + start + digits;
    if (*mark && strchr(digits ? ".)" : "+-=", *mark) && !g_ascii_isalnum(mark[1]))
        g_string_insert_c(out, mark - out->str, '\\');
}

void markdown_append_code_block(GString *out, const char *lines)
{
    g_autofree char *fence = fence_for(lines, 3);
    g_string_append_printf(out, "%s\n%s\n%s", fence, lines, fence);
}
