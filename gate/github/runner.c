#include "gate/github/runner.h"

#include "gate/base/file.h"
#include "gate/base/text.h"

#include <stdio.h>
#include <sys/stat.h>

static bool append_to(const char *variable, const char *text, GError **error)
{
    const char *path = text_from_environment(variable);
    if (!path)
        return true;

    FILE *file = fopen(path, "ae");
    if (!file)
        return file_fail(error, "write", path);
    bool written = fputs(text, file) >= 0;
    return (fclose(file) == 0 && written) || file_fail(error, "write", path);
}

size_t runner_summary_room(void)
{
    const char *path = text_from_environment("GITHUB_STEP_SUMMARY");
    struct stat status;

    if (!path)
        return 0;
    size_t used = stat(path, &status) == 0 ? (size_t)status.st_size : 0;
    return RUNNER_SUMMARY_LIMIT - MIN(used, RUNNER_SUMMARY_LIMIT);
}

bool runner_add_summary(const char *markdown, GError **error)
{
    return append_to("GITHUB_STEP_SUMMARY", markdown, error);
}

static GString *escape(const char *text, bool property)
{
    g_autofree char *line = text_for_log(text);
    GString *escaped = g_string_new(line);

    g_string_replace(escaped, "%", "%25", 0);
    if (property) {
        g_string_replace(escaped, ":", "%3A", 0);
        g_string_replace(escaped, ",", "%2C", 0);
    }
    return escaped;
}

void runner_annotate(const char *level, const char *title, const char *message)
{
    if (g_strcmp0(g_getenv("GITHUB_ACTIONS"), "true") != 0)
        return;

    g_autoptr(GString) safe_title = escape(title, true);
    g_autoptr(GString) safe_message = escape(message, false);
    printf("::%s title=%s::%s\n", level, safe_title->str, safe_message->str);
    fflush(stdout);
}

bool runner_set_output(const char *name, const char *value, GError **error)
{
    g_autofree char *safe = text_one_line(value);
    g_autofree char *line = g_strdup_printf("%s=%s\n", name, safe);
    return append_to("GITHUB_OUTPUT", line, error);
}
