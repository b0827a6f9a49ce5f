#include "gate/base/file.h"
#include "gate/cli/command.h"
#include "gate/run/merge.h"
#include "gate/run/publish.h"

/* The file may be a stranger's, and parsing takes some forty times its size in memory. */
enum { POSTED_FILE_LIMIT = 64 << 20 };

static Result *read_untrusted(const char *path, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        error_fail(error, "there is no result.json in %s or its folders", path);
        return NULL;
    }

    g_autofree char *text = file_read(path, POSTED_FILE_LIMIT, NULL, error);
    if (!text)
        return NULL;

    g_autoptr(cJSON) json = json_parse(text, error);
    Result *result = json ? result_from_json(json, error) : NULL;
    if (!result)
        g_prefix_error(error, "%s: ", path);
    return result;
}

/* The verdict was the measuring job's to exit with. This job often runs on the default branch,
 * which a pull request's regression must not turn red. */
static ExitCode run(const Options *options, char **operands, GError **error)
{
    g_autoptr(Result) result = merge_results(operands, read_untrusted, error);
    return result && publish_stored(result, options, error) ? EXIT_PASS : EXIT_TROUBLE;
}

extern const Command post_command;
const Command post_command = {
    .name = "post",
    .operands = "FILE...",
    .summary = "Publish a result to its pull request",
    .min_operands = 1,
    .max_operands = G_MAXUINT,
    .takes = TAKES_KEY | TAKES_STRICT,
    .run = run,
};
