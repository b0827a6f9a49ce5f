#include "reporters/html_text.h"

#include "reporters/phrase.h"

void html_append_text(GString *out, const char *text)
{
    g_autofree char *escaped = g_markup_escape_text(text, -1);
    g_string_append(out, escaped);
}

void html_open_link(GString *out, const char *address)
{
    html_append_text(g_string_append(out, "<a href=\""), address);
    g_string_append(out, "\">");
}

void html_append_phrase(GString *out, const char *phrase)
{
    for (Run run = {0}; phrase && phrase_next_run(&phrase, &run);) {
        bool code = run.style != RUN_PROSE;
        if (run.address)
            html_open_link(out, run.address);
        html_append_text(g_string_append(out, code ? "<code>" : ""), run.text);
        g_string_append(out, run.address ? "</code></a>" : code ? "</code>" : "");
    }
}

void html_append(GString *out, const char *before, const char *after, const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    g_autofree char *phrase = phrase_format_list(pattern, arguments);
    va_end(arguments);

    html_append_phrase(g_string_append(out, before), phrase);
    g_string_append(out, after);
}
