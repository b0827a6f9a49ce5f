#include "reporters/reporters.h"

#include "gate/base/file.h"

#include <unistd.h>

bool reporters_prepare(const char *folder, GError **error)
{
    return file_make_folder(folder, error) &&
           (access(folder, W_OK | X_OK) == 0 || file_fail(error, "write to", folder));
}

bool reporters_write(const Result *result, const char *folder, GError **error)
{
    g_autoptr(cJSON) json = result_to_json(result);
    g_autofree char *json_path = g_build_filename(folder, "result.json", NULL);
    g_autofree char *markdown_path = g_build_filename(folder, "report.md", NULL);
    g_autofree char *markdown = report_markdown(result, NULL);

    return json_write_file(json_path, json, error) &&
           file_write(markdown_path, markdown, -1, error);
}
