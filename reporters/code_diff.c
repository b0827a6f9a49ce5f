#include "gate/base/list.h"
#include "gate/base/text.h"
#include "reporters/data_files.h"
#include "reporters/phrase.h"

char *report_code_diff(const Result *result)
{
    GString *out = g_string_new(NULL);

    FOR_EACH (const Case, c, result->cases)
        if (c->explanation)
            FOR_EACH (const Suspect, suspect, c->explanation->suspects) {
                if (!suspect->diff)
                    continue;
                g_autofree char *title = g_strdup_printf("%s in %s", suspect->name, c->name);
                g_autofree char *line = text_one_line(title);
                g_autofree char *diff = phrase_clean_lines(suspect->diff);
                g_string_append_printf(out, "# %s\n%s\n", line, diff);
            }
    return g_string_free(out, out->len == 0);
}
