#include "gate/baseline/rename.h"

#include "gate/base/list.h"

static GRegex *capturing_pattern(const char *glob)
{
    g_autofree char *escaped = g_regex_escape_string(glob, -1);
    g_autoptr(GString) pattern = g_string_new("\\A");

    for (const char *at = escaped; *at; at++) {
        if (*at != '\\')
            g_string_append_c(pattern, *at);
        else if (*++at == '*' || *at == '?')
            g_string_append(pattern, *at == '*' ? "(.*?)" : "(.)");
        else
            g_string_append_printf(pattern, "\\%c", *at);
    }
    return g_regex_new(g_string_append(pattern, "\\z")->str, G_REGEX_DOTALL, 0, NULL);
}

/* NULL where the rule does not rename it. */
static char *apply(const Rule *rule, const char *name)
{
    if (!rule->renamed_from || !g_pattern_match_simple(rule->renamed_from, name))
        return NULL;
    /* Moving "a/..." to "a/v2/..." must not move the new names again. */
    if (strlen(rule->match) >= strlen(rule->renamed_from) &&
        g_pattern_match_simple(rule->match, name))
        return NULL;

    g_autoptr(GRegex) pattern = capturing_pattern(rule->renamed_from);
    g_autoptr(GMatchInfo) match = NULL;
    if (!pattern || !g_regex_match(pattern, name, 0, &match))
        return NULL;

    GString *renamed = g_string_new(NULL);
    int wildcard = 0;
    for (const char *at = rule->match; *at; at++) {
        bool is_wild = *at == '*' || *at == '?';
        g_autofree char *part = is_wild ? g_match_info_fetch(match, ++wildcard) : g_strndup(at, 1);
        g_string_append(renamed, part ? part : "");
    }
    return g_string_free(renamed, FALSE);
}

GPtrArray *rename_successors(const GPtrArray *rules, const char *name)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);

    FOR_EACH (const Rule, rule, rules) {
        char *renamed = apply(rule, name);
        if (renamed) {
            g_ptr_array_add(names, renamed);
            name = renamed;
        }
    }
    return names;
}
